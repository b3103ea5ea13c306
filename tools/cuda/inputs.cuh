// The inputs of `src/engine/nnue/inputs.rs`, which the teacher and the trainer share.
#pragma once

#include "board.cuh"

constexpr int PIECE_ROWS = 768, THREAT_ROWS = 59808, LINK_ROWS = THREAT_ROWS + 96 * 95 / 2;
constexpr int MAX_LINKS = 30 * 8 + 16 * 15 / 2;

// A feature is a piece on a square: 128 for each kind after the pawn, 64 if it is the opponent's, and the square.
BOTH int feature(int kind, bool is_theirs, int square) { return 128 * (kind - PAWN) + 64 * is_theirs + square; }
// A link is two features: an attacker and its target, or two pawns.
BOTH int link(int from, int to) { return from << 10 | to; }

// What turns a feature into the one that the mover sees, or for `side` 1 the opponent.
DEVICE int flip_for(int king, int side) { return (side ? 64 | 56 : 0) | (king & 4 ? 7 : 0); }
DEVICE int king_of(const Board& board, int side) {
    return first(board.pieces(KING) & (side ? ~board.ours : board.ours));
}

inline bool counts(int attacker, int target) {
    return attacker == PAWN ? target == KNIGHT || target == ROOK
                            : target != QUEEN || attacker == KNIGHT || attacker == QUEEN;
}

inline bool can_stand(int kind, int square) { return kind != PAWN || (square >= 8 && square < 56); }

// Whether a piece would attack `to` on an empty board.
inline bool reaches(int kind, bool is_theirs, int from, int to) {
    int up = to / 8 - from / 8, across = abs(to % 8 - from % 8);
    bool diagonal = across == abs(up), straight = up * across == 0;
    if (kind == PAWN) return across == 1 && up == (is_theirs ? -1 : 1);
    if (kind == KNIGHT) return across * abs(up) == 2;
    return from != to && ((diagonal && kind != ROOK) || (straight && kind != BISHOP));
}

// Calls `visit(from, to, row)` for every link that a position can have.
template <class Visit>
void each_link(Visit visit) {
    int row = 0;
    for (int attacker = 0; attacker < 10; attacker++) {
        for (int target = 0; target < 10; target++) {
            int kind = PAWN + attacker % 5, target_kind = PAWN + target % 5;
            for (int from = 0; from < 64 && counts(kind, target_kind); from++) {
                for (int to = 0; to < 64 && can_stand(kind, from); to++) {
                    if (!reaches(kind, attacker / 5, from, to)) continue;
                    if (can_stand(target_kind, to) && (kind != target_kind || from > to)) {
                        visit(feature(kind, attacker / 5, from), feature(target_kind, target / 5, to), row);
                    }
                    row++;
                }
            }
        }
    }
    auto pawn = [](int number) { return feature(PAWN, number / 48, 8 + number % 48); };
    for (int high = 0; high < 96; high++) {
        for (int low = 0; low < high; low++, row++) {
            if (abs(high % 8 - low % 8) < 2 && high != low + 48) visit(pawn(high), pawn(low), row);
        }
    }
}

// The row of each link. Two pieces of one kind are the same link either way round.
inline const uint16_t* upload_link_rows() {
    std::vector<uint16_t> rows(link(PIECE_ROWS, 0));
    each_link([&](int from, int to, int row) {
        rows[link(from, to)] = row;
        if (from / 128 == to / 128) rows[link(to, from)] = row;
    });
    return upload(rows);
}

// A position's pieces and their links. The whole warp calls each function, and a lane takes a piece.
struct Survey {
    Board board;
    // By square: the pieces that its piece is linked to, and its feature.
    u64 linked[64];
    uint16_t features[64];
    uint8_t squares[LANES];

    DEVICE void take(const Board& position) {
        int lane = lane_number();
        u64 occupied = position.occupied();
        __syncwarp();
        if (lane == 0) board = position;
        for (int square = lane; square < 64; square += LANES) {
            if (occupied & bit(square)) squares[__popcll(occupied & (bit(square) - 1))] = square;
        }
        __syncwarp();
        if (lane < __popcll(occupied)) {
            int square = squares[lane], kind = position.kind_at(square);
            bool is_theirs = !(position.ours & bit(square));
            u64 beside = sideways(bit(square)), files = FILE_A * (7 << (square & 7) >> 1 & 255), reach = 0;
            if (kind == PAWN) {
                reach = (is_theirs ? beside >> 8 : beside << 8) & (position.pieces(KNIGHT) | position.pieces(ROOK));
                reach |= files & position.pieces(PAWN);
            }
            if (kind == KNIGHT) reach = knight_attacks(square);
            if (kind == BISHOP || kind == QUEEN) reach = bishop_attacks(square, occupied);
            if (kind == ROOK || kind == QUEEN) reach |= rook_attacks(square, occupied);
            if (kind == BISHOP || kind == ROOK) reach &= ~position.pieces(QUEEN);
            linked[square] = reach & occupied & ~position.pieces(KING) & (~position.pieces(kind) | (bit(square) - 1));
            features[square] = feature(kind, is_theirs, square);
        }
        __syncwarp();
    }

    // The square of this lane's piece, or -1.
    DEVICE int square() const { return lane_number() < __popcll(board.occupied()) ? squares[lane_number()] : -1; }

    // Lists the links that `other` lacks, given the squares on which it has `changed`. Returns how many there are.
    DEVICE int list_links(const Survey& other, u64 changed, int* links) const {
        int from = square(), count;
        u64 targets = from < 0 ? 0 : linked[from] & (changed & bit(from) ? ~0ull : changed | ~other.linked[from]);
        for (int index = sum_before(__popcll(targets), count); targets; targets &= targets - 1) {
            links[index++] = link(features[from], features[first(targets)]);
        }
        return count;
    }
};
