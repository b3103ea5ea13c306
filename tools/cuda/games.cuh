// The noisy games of `src/bin/lab/noisy.rs`. A warp plays one game, with all its lanes in step.
#pragma once

#include "teacher.cuh"

constexpr int MAX_CAPTURE_PLIES = 6, SHUFFLING_PLIES = 24, HOPELESS = 1400, HOPELESS_PLIES = 3, FEW_MOVES = 8;
constexpr int SAMPLE_ONE_IN = 3, OVERLOOK_ONE_IN = 3, BLUNDER = 150, MAX_TAKE_BACKS = 16;
// Plies that can be taken back.
constexpr int MEMORY = 8;

// Labelled positions, in a ring: the newest overwrites the oldest.
struct Samples {
    Board* boards;
    int16_t* values;
    u64* written;
    unsigned capacity;
};

struct Ply {
    Board board;
    u64 castling_rooks;
    int halfmoves;
    // What the move into this position was worth to the one who made it.
    int last_value;

    DEVICE Ply after(Move move, int value) const {
        bool resets = board.kind_at(move.from()) == PAWN || board.theirs() & bit(move.to());
        u64 lost = bit(move.from()) | bit(move.to()) | (move.from() == board.king() ? RANK_1 : 0);
        return {board.after(move).turned(), flip_ranks(castling_rooks & ~lost), resets ? 0 : halfmoves + 1, value};
    }
};

struct Table {
    Anchor anchor;
    MoveList moves, replies;
    Ply recent[MEMORY];
};

struct Player {
    Teacher teacher;
    Samples samples;
    Table& table;
    Random random;

    DEVICE void keep(const Board& board, int value) {
        if (lane_number() != 0) return;
        unsigned index = atomicAdd(samples.written, 1ull) % samples.capacity;
        samples.boards[index] = board;
        samples.values[index] = min(max(value, -INFINITE), INFINITE);
    }

    // Quiescence along the one line of best exchanges. Returns the value of `move`, or `best` if that is no less.
    DEVICE int follow(Board board, Move move, int best) {
        int alpha = best, beta = INFINITE;
        for (int ply = 1;; ply++) {
            board = board.after(move).turned();
            int floor = -beta, value = -INFINITE, reply = MoveList::ILLEGAL;
            beta = -alpha;
            bool checked = in_check(board), offered = !checked && random.one_in(SAMPLE_ONE_IN);
            if (!checked) value = teacher.value(board, table.anchor, ply & 1);
            alpha = min(max(floor, value), beta);
            if (alpha < beta || offered) reply = table.replies.best(table.replies.fill(board, 0, !checked));
            int gain = reply >> MoveList::VALUE_SHIFT;
            if (offered && (gain < worth(PAWN) || random.one_in(4))) keep(board, value);
            if (alpha == beta || reply == MoveList::ILLEGAL || (gain < 0 && !checked) || ply > MAX_CAPTURE_PLIES) {
                return ply & 1 ? -alpha : alpha;
            }
            move = {reply};
        }
    }

    // The best of the moves looked at, which is `ILLEGAL` if there is none. An `aimless` choice is the first sound one.
    DEVICE Move choose(const Ply& now, bool aimless, int& best) {
        int count = table.moves.fill(now.board, now.castling_rooks & RANK_1, false), offset = random.below(count);
        bool few = count < FEW_MOVES || in_check(now.board);
        Move chosen{MoveList::ILLEGAL};
        best = -INFINITE - 1;
        for (int index = 0; index < count; index++) {
            Move move{table.moves.entries[(index + offset) % count]};
            if (move.bits == MoveList::ILLEGAL) continue;
            int gain = move.bits >> MoveList::VALUE_SHIFT;
            if (aimless && gain >= 0) return best = 0, move;
            bool quiet = gain <= 0 && !(now.board.theirs() & bit(move.to()));
            bool overlooked = (quiet && !few && random.one_in(OVERLOOK_ONE_IN)) || (gain < -worth(PAWN) && !random.one_in(4));
            if (overlooked && chosen.bits != MoveList::ILLEGAL) continue;
            int value = follow(now.board, move, best);
            if (value > best) best = value, chosen = move;
        }
        __syncwarp();
        return chosen;
    }

    DEVICE void play(Ply now) {
        // Some games run on to mate, or the network would never learn to convert.
        int hopeless = random.one_in(8) ? INFINITE : HOPELESS, aimless_plies = random.below(3);
        int take_backs = random.below(MAX_TAKE_BACKS + 1), oldest = 0, hopeless_plies = 0;
        for (int ply = 0; hopeless_plies < HOPELESS_PLIES && now.halfmoves < SHUFFLING_PLIES;) {
            if (!(now.board.men(PAWN) | now.board.men(ROOK) | now.board.men(QUEEN)) && __popcll(now.board.occupied()) < 4) return;
            table.recent[ply % MEMORY] = now;
            oldest = max(oldest, ply - MEMORY + 1);
            teacher.move_anchor(table.anchor, now.board, 1);
            int value;
            Move move = choose(now, ply < aimless_plies, value);
            if (move.bits == MoveList::ILLEGAL) return;
            // A blunder has come to light. Playing the last plies again keeps the game as close as a good one.
            if (abs(value) > abs(now.last_value) + BLUNDER && take_backs > 0 && ply > aimless_plies) {
                take_backs--;
                ply = max(oldest, ply - 2 - int(random.below(4)));
                now = table.recent[ply % MEMORY];
                __syncwarp();
                continue;
            }
            hopeless_plies = abs(value) > hopeless ? hopeless_plies + 1 : 0;
            now = now.after(move, value);
            ply++;
        }
    }
};

// Plays whole games until `goal` samples have been written in all.
__global__ __launch_bounds__(BLOCK, 5) void play_games(Teacher teacher, Samples samples, const Ply* starts,
                                                       unsigned start_count, u64 seed, u64 goal) {
    __shared__ Table tables[WARPS_IN_BLOCK];
    Player player{teacher, samples, tables[threadIdx.x / LANES], {Random{seed << 32 | warp_number()}.next()}};
    player.table.anchor.views[0] = player.table.anchor.views[1] = Board{};
    while (__shfl_sync(ALL_LANES, *(volatile u64*)samples.written, 0) < goal) {
        player.play(starts[player.random.below(start_count)]);
    }
}

// Counts the samples whose label is not the teacher's value.
__global__ void count_mislabelled(Teacher teacher, Samples samples, unsigned* count) {
    __shared__ Anchor anchors[WARPS_IN_BLOCK];
    Anchor& anchor = anchors[threadIdx.x / LANES];
    anchor.views[0] = anchor.views[1] = Board{};
    // Going by way of another position tests the updates too.
    teacher.move_anchor(anchor, samples.boards[warp_number() ^ 1], 0);
    int value = teacher.value(samples.boards[warp_number()], anchor, 0);
    if (lane_number() == 0 && value != samples.values[warp_number()]) atomicAdd(count, 1u);
}
