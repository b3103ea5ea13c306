// As much chess as playing for samples needs: there is no en passant, and a pawn always promotes to a queen.
#pragma once

#include "support.cuh"

enum Kind { EMPTY, PAWN, KNIGHT, BISHOP, ROOK, QUEEN, KING };

constexpr u64 FILE_A = 0x0101010101010101, FILE_H = FILE_A << 7, RANK_1 = 0xff, RANK_3 = RANK_1 << 16;
constexpr u64 RANK_8 = RANK_1 << 56, LONG_DIAGONAL = 0x8040201008040201, LONG_ANTIDIAGONAL = 0x0102040810204080;
constexpr int INFINITE = 30000;

BOTH u64 bit(int square) { return 1ull << square; }
DEVICE int first(u64 squares) { return __ffsll(squares) - 1; }

BOTH u64 flip_ranks(u64 squares) {
#ifdef __CUDA_ARCH__
    return u64(__byte_perm(squares, 0, 0x0123)) << 32 | __byte_perm(squares >> 32, 0, 0x0123);
#else
    return __builtin_bswap64(squares);
#endif
}

// The origin in the low six bits, then the target. Castling is the king taking its own rook.
struct Move {
    int bits;
    DEVICE int from() const { return bits & 63; }
    DEVICE int to() const { return bits >> 6 & 63; }
};

// The mover always plays up the board. Three planes hold the bits of each square's `Kind`.
struct alignas(32) Board {
    u64 ours, ones, twos, fours;

    BOTH u64 occupied() const { return ones | twos | fours; }
    BOTH u64 theirs() const { return occupied() ^ ours; }
    BOTH u64 pieces(int kind) const {
        return (kind & 1 ? ones : ~ones) & (kind & 2 ? twos : ~twos) & (kind & 4 ? fours : ~fours);
    }
    BOTH int kind_at(int square) const {
        return (ones >> square & 1) | (twos >> square & 1) << 1 | (fours >> square & 1) << 2;
    }
    DEVICE int king() const { return first(pieces(KING) & ours); }
    DEVICE u64 differences(const Board& other) const {
        return (ours ^ other.ours) | (ones ^ other.ones) | (twos ^ other.twos) | (fours ^ other.fours);
    }

    BOTH void put(int square, int kind, bool is_ours) {
        u64 others = ~bit(square);
        ours = (ours & others) | u64(is_ours) << square;
        ones = (ones & others) | u64(kind & 1) << square;
        twos = (twos & others) | u64(kind >> 1 & 1) << square;
        fours = (fours & others) | u64(kind >> 2) << square;
    }

    // The same pieces as the other side sees them.
    BOTH Board turned() const { return {flip_ranks(theirs()), flip_ranks(ones), flip_ranks(twos), flip_ranks(fours)}; }

    // The pieces after `move`, not yet turned.
    DEVICE Board after(Move move) const {
        Board next = *this;
        int kind = kind_at(move.from());
        next.put(move.from(), EMPTY, false);
        if (ours & bit(move.to())) {
            bool kingside = move.to() > move.from();
            next.put(move.to(), EMPTY, false);
            next.put(kingside ? 5 : 3, ROOK, true);
            next.put(kingside ? 6 : 2, KING, true);
        } else {
            next.put(move.to(), kind == PAWN && bit(move.to()) & RANK_8 ? QUEEN : kind, true);
        }
        return next;
    }
};

DEVICE u64 sideways(u64 squares) { return (squares & ~FILE_H) << 1 | (squares & ~FILE_A) >> 1; }
DEVICE u64 shift_ranks(u64 squares, int ranks) { return ranks >= 0 ? squares << 8 * ranks : squares >> -8 * ranks; }

DEVICE u64 king_attacks(int square) {
    u64 row = bit(square) | sideways(bit(square));
    return (row | row << 8 | row >> 8) ^ bit(square);
}

DEVICE u64 knight_attacks(int square) {
    u64 near = sideways(bit(square)), far = sideways(near) & ~bit(square);
    return near << 16 | near >> 16 | far << 8 | far >> 8;
}

// Hyperbola quintessence: a subtraction's borrow runs up to the first blocker.
DEVICE u64 slide(int square, u64 line, u64 occupied) {
    line &= ~bit(square);
    u64 blockers = occupied & line;
    return ((blockers - bit(square)) ^ __brevll(__brevll(blockers) - bit(63 - square))) & line;
}

DEVICE u64 rook_attacks(int square, u64 occupied) {
    return slide(square, FILE_A << (square & 7), occupied) | slide(square, RANK_1 << (square & 56), occupied);
}

DEVICE u64 bishop_attacks(int square, u64 occupied) {
    int rank = square >> 3, file = square & 7;
    return slide(square, shift_ranks(LONG_DIAGONAL, rank - file), occupied) |
           slide(square, shift_ranks(LONG_ANTIDIAGONAL, rank + file - 7), occupied);
}

// The pieces of both sides among `occupied` that attack `square`.
DEVICE u64 attackers(const Board& board, int square, u64 occupied) {
    u64 beside = sideways(bit(square)), queens = board.pieces(QUEEN);
    return occupied & ((board.pieces(PAWN) & ((beside >> 8 & board.ours) | (beside << 8 & ~board.ours))) |
                       (board.pieces(KNIGHT) & knight_attacks(square)) | (board.pieces(KING) & king_attacks(square)) |
                       ((board.pieces(BISHOP) | queens) & bishop_attacks(square, occupied)) |
                       ((board.pieces(ROOK) | queens) & rook_attacks(square, occupied)));
}

DEVICE bool is_attacked(const Board& board, int square) {
    return attackers(board, square, board.occupied()) & ~board.ours;
}
DEVICE bool in_check(const Board& board) { return is_attacked(board, board.king()); }

DEVICE int worth(int kind) {
    return kind == KING ? 10000 : kind == QUEEN ? 900 : kind == ROOK ? 500 : kind > PAWN ? 300 : 100 * kind;
}

// What `move` wins if both sides go on taking on its target for as long as it pays.
DEVICE int exchange(const Board& board, Move move) {
    if (board.ours & bit(move.to())) return 0;
    int exposed = worth(board.kind_at(move.from())), balance = worth(board.kind_at(move.to()));
    if (exposed == worth(PAWN) && bit(move.to()) & RANK_8) exposed = worth(QUEEN), balance += exposed - worth(PAWN);
    u64 occupied = board.occupied() & ~bit(move.from());
    for (int floor = -INFINITE, ceiling = INFINITE, ours = false;; ours = !ours) {
        if (ours) floor = min(max(floor, balance), ceiling);
        else ceiling = max(min(ceiling, balance), floor);
        if (floor == ceiling) return floor;
        u64 takers = attackers(board, move.to(), occupied) & (ours ? board.ours : ~board.ours);
        if (!takers) return ours ? floor : ceiling;
        int kind = PAWN;
        while (!(takers & board.pieces(kind))) kind++;
        balance += ours ? exposed : -exposed;
        exposed = worth(kind);
        occupied ^= bit(first(takers & board.pieces(kind)));
    }
}

DEVICE u64 span(int one, int other) { return (bit(max(one, other)) << 1) - bit(min(one, other)); }

// Those of `rooks` that the king may castle with now.
DEVICE u64 castlings(const Board& board, int king, u64 rooks) {
    u64 allowed = 0;
    for (; rooks; rooks &= rooks - 1) {
        int rook = first(rooks);
        u64 walk = span(king, rook > king ? 6 : 2), paths = walk | span(rook, rook > king ? 5 : 3);
        if (paths & board.occupied() & ~bit(king) & ~bit(rook)) continue;
        while (walk && !is_attacked(board, first(walk))) walk &= walk - 1;
        if (!walk) allowed |= bit(rook);
    }
    return allowed;
}

// Where the piece on `from` can go, whether or not that leaves its king in check.
DEVICE u64 targets(const Board& board, int from, u64 castling_rooks, bool only_noisy) {
    u64 occupied = board.occupied(), wanted = only_noisy ? board.theirs() : ~board.ours;
    int kind = board.kind_at(from);
    if (kind == PAWN) {
        u64 step = bit(from) << 8 & ~occupied, leap = (step & RANK_3) << 8 & ~occupied;
        return (sideways(bit(from)) << 8 & board.theirs()) | (only_noisy ? step & RANK_8 : step | leap);
    }
    if (kind == KNIGHT) return knight_attacks(from) & wanted;
    if (kind == KING) return (king_attacks(from) & wanted) | castlings(board, from, castling_rooks);
    return ((kind == ROOK ? 0 : bishop_attacks(from, occupied)) | (kind == BISHOP ? 0 : rook_attacks(from, occupied))) &
           wanted;
}

// A warp's list of moves, each with the value of its exchange above `VALUE_SHIFT`, or else `ILLEGAL`.
struct MoveList {
    static constexpr int CAPACITY = 128, VALUE_SHIFT = 12, ILLEGAL = -(1 << 30);
    int entries[CAPACITY];

    // The whole warp calls this: first a lane takes a piece, and then a move. Returns the number of entries.
    DEVICE int fill(const Board& board, u64 castling_rooks, bool only_noisy) {
        int lane = lane_number();
        u64 pieces = lane < __popcll(board.ours) ? board.ours : 0;
        for (int skipped = 0; skipped < lane && pieces; skipped++) pieces &= pieces - 1;
        u64 squares = pieces ? targets(board, first(pieces), castling_rooks, only_noisy) : 0;
        int count;
        for (int index = sum_before(__popcll(squares), count); squares && index < CAPACITY; squares &= squares - 1) {
            entries[index++] = first(pieces) | first(squares) << 6;
        }
        count = min(count, CAPACITY);
        __syncwarp();
        for (int index = lane; index < count; index += LANES) {
            Move move{entries[index]};
            entries[index] =
                in_check(board.after(move)) ? ILLEGAL : exchange(board, move) * (1 << VALUE_SHIFT) | move.bits;
        }
        __syncwarp();
        return count;
    }

    // The entry that wins most.
    DEVICE int best(int count) const {
        int best = ILLEGAL;
        for (int index = lane_number(); index < count; index += LANES) best = max(best, entries[index]);
        return __reduce_max_sync(ALL_LANES, best);
    }
};
