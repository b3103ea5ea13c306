// The noisy games of `src/lab/noisy.rs`, but played by the teacher, so that each value is also a label.
// A warp plays one game, with all its lanes in step.
#pragma once

#include "teacher.cuh"

constexpr int MAX_CAPTURE_PLIES = 6, SHUFFLING_PLIES = 20, HOPELESS = 1200, HOPELESS_PLIES = 3, FEW_MOVES = 8;
constexpr int OVERLOOK_ONE_IN = 3, SACRIFICE_ONE_IN = 4, PLAYED_OUT_ONE_IN = 8;
constexpr int HANGING_ONE_IN = 3, BLUNDER = 150, MAX_TAKE_BACKS = 16;
// A full board has the most moves, and would crowd the endings out. The chance to keep a position falls in a straight
// line between these numbers of pieces.
constexpr int ALWAYS_KEPT = 12, NEVER_KEPT = 40;
// A player is content with a move that beats what it expected by a margin in this range. Games then take a fraction
// of the values, and more games teach more than more positions from each.
constexpr int LEAST_DEMAND = -15, MOST_DEMAND = 25;
// A prime beyond any number of moves, so that neighbours in the order are moves of different pieces.
constexpr int STRIDE_IN_MOVES = 1009;
// Plies that can be taken back.
constexpr int MEMORY = 8;
// Blocks that share a multiprocessor.
constexpr int PLAYING_BLOCKS = 4;

// Labelled positions, in a ring: the newest overwrites the oldest.
struct Samples {
    Board* boards;
    int16_t* labels;
    u64* written;
    unsigned capacity;
};

struct Ply {
    Board board;
    u64 castling_rooks;
    int halfmoves;
    // The mover's value, as the move into this position promised.
    int expected;

    DEVICE Ply after(Move move, int value) const {
        bool resets = board.kind_at(move.from()) == PAWN || board.theirs() & bit(move.to());
        u64 lost = bit(move.from()) | bit(move.to()) | (move.from() == board.king() ? RANK_1 : 0);
        return {board.after(move).turned(), flip_ranks(castling_rooks & ~lost), resets ? 0 : halfmoves + 1, -value};
    }
};

struct Table {
    Desk desk;
    MoveList moves, replies;
    Ply recent[MEMORY];
};

struct Player {
    Teacher teacher;
    Samples samples;
    Table& table;
    Random random;

    DEVICE void keep(const Board& board, int label) {
        if (lane_number() != 0) return;
        unsigned index = atomicAdd(samples.written, 1ull) % samples.capacity;
        samples.boards[index] = board;
        samples.labels[index] = min(max(label, -INFINITE), INFINITE);
    }

    // Quiescence along the one line of best exchanges. Returns the value of `move`, or `best` if that is no less.
    DEVICE int follow(Board board, Move move, int best) {
        int alpha = best, beta = INFINITE;
        for (int ply = 1;; ply++) {
            board = board.after(move).turned();
            int floor = -beta, value = -INFINITE, reply = MoveList::ILLEGAL;
            beta = -alpha;
            bool checked = in_check(board);
            if (!checked) value = teacher.label(table.desk, board, ply & 1);
            bool offered =
                !checked && ALWAYS_KEPT + random.below(NEVER_KEPT - ALWAYS_KEPT) >= __popcll(board.occupied());
            alpha = min(max(floor, value), beta);
            if (alpha < beta || offered) reply = table.replies.best(table.replies.fill(board, 0, !checked));
            int gain = reply >> MoveList::VALUE_SHIFT;
            if (offered && (gain < worth(PAWN) || random.one_in(HANGING_ONE_IN))) keep(board, value);
            if (alpha == beta || reply == MoveList::ILLEGAL || (gain < 0 && !checked) || ply > MAX_CAPTURE_PLIES) {
                return ply & 1 ? -alpha : alpha;
            }
            move = {reply};
        }
    }

    // The best of the moves looked at, which is `ILLEGAL` if there is none. The captures that win come first, and
    // then the rest until one is worth `enough`.
    DEVICE Move choose(const Ply& now, int enough, int& best) {
        teacher.set_anchor(table.desk, now.board);
        int count = table.moves.fill(now.board, now.castling_rooks & RANK_1, false), offset = random.below(count);
        bool few = count < FEW_MOVES || in_check(now.board),
             can_win = table.moves.best(count) >= 1 << MoveList::VALUE_SHIFT;
        Move chosen{MoveList::ILLEGAL};
        best = -INFINITE - 1;
        for (int index = can_win ? 0 : count; index < 2 * count && (index < count || best < enough); index++) {
            Move move{table.moves.entries[(index * STRIDE_IN_MOVES + offset) % count]};
            int gain = move.bits >> MoveList::VALUE_SHIFT;
            if (move.bits == MoveList::ILLEGAL || (gain > 0) != (index < count)) continue;
            bool quiet = gain <= 0 && !(now.board.theirs() & bit(move.to()));
            bool overlooked = (quiet && !few && random.one_in(OVERLOOK_ONE_IN)) ||
                              (gain < -worth(PAWN) && !random.one_in(SACRIFICE_ONE_IN));
            if (overlooked && chosen.bits != MoveList::ILLEGAL) continue;
            int value = follow(now.board, move, best);
            if (value > best) best = value, chosen = move;
        }
        __syncwarp();
        return chosen;
    }

    DEVICE bool has_written(u64 goal) const {
        return __shfl_sync(ALL_LANES, *(volatile u64*)samples.written, 0) >= goal;
    }

    DEVICE void play(Ply now, u64 goal) {
        // Some games run on to mate, or the network would never learn to convert.
        int hopeless = random.one_in(PLAYED_OUT_ONE_IN) ? INFINITE : HOPELESS;
        int demand = LEAST_DEMAND + int(random.below(MOST_DEMAND - LEAST_DEMAND));
        int take_backs = random.below(MAX_TAKE_BACKS + 1), oldest = 0, hopeless_plies = 0;
        for (int ply = 0; hopeless_plies < HOPELESS_PLIES && now.halfmoves < SHUFFLING_PLIES && !has_written(goal);) {
            table.recent[ply % MEMORY] = now;
            oldest = max(oldest, ply - MEMORY + 1);
            int value;
            Move move = choose(now, max(now.expected + demand, -INFINITE), value);
            if (move.bits == MoveList::ILLEGAL) return;
            // Playing the plies before a blunder again keeps the game as close as a good one.
            if (abs(value) > abs(now.expected) + BLUNDER && take_backs > 0) {
                take_backs--;
                ply = max(oldest, ply - 2 - int(random.below(4)));
                now = table.recent[ply % MEMORY];
                continue;
            }
            hopeless_plies = abs(value) > hopeless ? hopeless_plies + 1 : 0;
            now = now.after(move, value);
            ply++;
            if (!(now.board.pieces(PAWN) | now.board.pieces(ROOK) | now.board.pieces(QUEEN)) &&
                __popcll(now.board.occupied()) < 4)
                return;
        }
    }
};

// Plays until `goal` samples have been written in all.
__global__ __launch_bounds__(BLOCK, PLAYING_BLOCKS) void play_games(Teacher teacher, Samples samples, const Ply* starts,
                                                                    unsigned start_count, u64 seed, u64 goal) {
    __shared__ Table tables[WARPS_IN_BLOCK];
    Player player{teacher, samples, tables[threadIdx.x / LANES], {Random{seed + warp_number()}.next()}};
    while (!player.has_written(goal)) player.play(starts[player.random.below(start_count)], goal);
}

// Counts the samples whose label is not the teacher's.
__global__ void count_mislabelled(Teacher teacher, Samples samples, unsigned* count) {
    __shared__ Desk desks[WARPS_IN_BLOCK];
    Desk& desk = desks[threadIdx.x / LANES];
    // Going by way of another position tests the updates too.
    teacher.set_anchor(desk, samples.boards[warp_number() ^ 1]);
    int label = teacher.label(desk, samples.boards[warp_number()], warp_number() % 2);
    if (lane_number() == 0 && label != samples.labels[warp_number()]) atomicAdd(count, 1u);
}
