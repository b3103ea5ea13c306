// The teacher of `src/lab/teacher.rs`, evaluated by one warp. A lane holds 16 neurons of each half of an accumulator.
#pragma once

#include "inputs.cuh"

constexpr int TEACHER_WIDTH = 1024, TEACHER_STACKS = 8, TEACHER_PIECE_ROWS = 32 * 704;
// The bias is kept as one more piece row.
constexpr int BIAS_ROW = TEACHER_PIECE_ROWS;
constexpr float LABEL_SCALE = 0.75f;

// A lane is a neuron. Each word of `first` and `second` holds its weights on four inputs.
struct TeacherStack {
    int first[TEACHER_WIDTH / 4][LANES], first_bias[LANES];
    int second[16][LANES], second_bias[LANES];
    int output[4][LANES], output_bias;
};

// Two neurons share a word, as `low + 65536 * high`, so that plain additions serve.
struct Accumulator {
    unsigned sums[16];
    // A lane holds the column of stack `lane % TEACHER_STACKS`.
    int psqt;
};

// A warp's working memory. The anchor's accumulators are kept, so that those of positions near it cost a few rows.
struct Desk {
    Survey anchor, current;
    unsigned sums[2][16][LANES];
    int psqt[2][LANES];
    int pieces[2 * LANES + 1];
    union {
        int links[2 * MAX_LINKS];
        uint8_t hidden[2 * LANES];
    };
    // The groups of four products that are not all zero.
    int products[TEACHER_WIDTH / 4];
    uint8_t groups[TEACHER_WIDTH / 4];
};

struct Teacher {
    // The bytes of `links` are stored plus 128.
    const uint4 *pieces, *links;
    const int *piece_psqt, *link_psqt;
    const uint16_t* link_rows;
    const TeacherStack* stacks;

    // Adds the first `added` of `rows`, and takes the rest away.
    DEVICE void apply_pieces(Accumulator& accumulator, const int* rows, int added, int count) const {
#pragma unroll 2
        for (int index = 0; index < count; index++) {
            int row = rows[index], sign = index < added ? 1 : -1;
            accumulator.psqt += sign * __ldg(&piece_psqt[TEACHER_STACKS * row + lane_number() % TEACHER_STACKS]);
#pragma unroll
            for (int part = 0; part < 4; part++) {
                uint4 words = __ldg(&pieces[(4 * row + part) * LANES + lane_number()]);
                unsigned* sums = &accumulator.sums[4 * part];
                sums[0] += sign * words.x, sums[1] += sign * words.y, sums[2] += sign * words.z,
                    sums[3] += sign * words.w;
            }
        }
    }

    DEVICE void apply_links(Accumulator& accumulator, const int* rows, int added, int count) const {
#pragma unroll 4
        for (int index = 0; index < count; index++) {
            int row = rows[index], sign = index < added ? 1 : -1;
            accumulator.psqt += sign * __ldg(&link_psqt[TEACHER_STACKS * row + lane_number() % TEACHER_STACKS]);
#pragma unroll
            for (int half = 0; half < 2; half++) {
                uint4 bytes = __ldg(&links[(2 * row + half) * LANES + lane_number()]);
                unsigned words[4] = {bytes.x, bytes.y, bytes.z, bytes.w};
#pragma unroll
                for (int i = 0; i < 8; i++) {
                    accumulator.sums[8 * half + i] += sign * __byte_perm(words[i / 2], 0, i % 2 ? 0x4342 : 0x4140);
                }
            }
        }
#pragma unroll
        for (int i = 0; i < 16; i++) accumulator.sums[i] -= (2 * added - count) * 0x00800080u;
    }

    // Lists the piece rows of the pieces of `survey` that stand on `squares`. Returns how many there are.
    static DEVICE int list_pieces(const Survey& survey, u64 squares, int king, int flip, int* rows) {
        int square = survey.square(), seen_king = (king ^ flip) & 63;
        squares &= survey.board.occupied();
        if (square >= 0 && squares & bit(square)) {
            int seen = survey.features[square] ^ flip, bucket = 4 * (7 - seen_king / 8) + seen_king % 4;
            rows[__popcll(squares & (bit(square) - 1))] = 704 * bucket + 64 * min(seen / 64, 10) + (seen % 64 ^ 7);
        }
        return __popcll(squares);
    }

    // One side's accumulator for `now`. It starts from the anchor's if `may_update` and the king has stayed.
    DEVICE Accumulator accumulate(Desk& desk, const Survey& now, int side, bool may_update) const {
        int lane = lane_number(), king = king_of(now.board, side), flip = flip_for(king, side);
        bool is_near = may_update && king == king_of(desk.anchor.board, side);
        u64 changed = is_near ? now.board.differences(desk.anchor.board) : ~0ull;
        __syncwarp();
        int placed = list_pieces(now, changed, king, flip, desk.pieces), pieces = placed;
        int made = now.list_links(desk.anchor, changed, desk.links), links = made;
        if (is_near) {
            pieces += list_pieces(desk.anchor, changed, king, flip, desk.pieces + placed);
            links += desk.anchor.list_links(now, changed, desk.links + made);
        } else {
            desk.pieces[placed] = BIAS_ROW;
            pieces = ++placed;
        }
        __syncwarp();
        for (int index = lane; index < links; index += LANES) {
            desk.links[index] = __ldg(&link_rows[desk.links[index] ^ link(flip, flip)]);
        }
        Accumulator accumulator{};
        if (is_near) {
#pragma unroll
            for (int i = 0; i < 16; i++) accumulator.sums[i] = desk.sums[side][i][lane];
            accumulator.psqt = desk.psqt[side][lane];
        }
        apply_pieces(accumulator, desk.pieces, placed, pieces);
        __syncwarp();
        apply_links(accumulator, desk.links, made, links);
        return accumulator;
    }

    DEVICE void set_anchor(Desk& desk, const Board& board) const {
        desk.anchor.take(board);
#pragma unroll 1
        for (int side = 0; side < 2; side++) {
            Accumulator accumulator = accumulate(desk, desk.anchor, side, false);
#pragma unroll
            for (int i = 0; i < 16; i++) desk.sums[side][i][lane_number()] = accumulator.sums[i];
            desk.psqt[side][lane_number()] = accumulator.psqt;
        }
    }

    // Two clipped neurons times their partners, as two bytes.
    static DEVICE unsigned multiply(unsigned low, unsigned high) {
        // The addition pays back what a negative lower half has borrowed.
        auto clip = [](unsigned sums) { return __vimin_s16x2_relu((sums + 0x8000) ^ 0x8000, 0x00ff00ff); };
        low = clip(low), high = clip(high);
        return (low & 0xffff) * (high & 0xffff) >> 9 | ((low >> 16) * (high >> 16) >> 9) << 8;
    }

    static DEVICE int squared(int sum, int shift) {
        return min(min(abs(sum), 32767) * min(abs(sum), 32767) >> (2 * shift + 7), 127);
    }
    static DEVICE int clipped(int sum, int shift) { return min(max(sum >> shift, 0), 127); }

    // The label for the mover of `board`, who is side `mover` of the anchor.
    DEVICE int label(Desk& desk, const Board& board, int mover) const {
        int lane = lane_number(), number = (__popcll(board.occupied()) - 1) / 4, psqt = 0, active = 0;
        const TeacherStack& stack = stacks[number];
        desk.current.take(mover ? board.turned() : board);
#pragma unroll 1
        for (int viewer = 0; viewer < 2; viewer++) {
            Accumulator accumulator = accumulate(desk, desk.current, mover ^ viewer, true);
            psqt += (viewer ? -1 : 1) * __shfl_sync(ALL_LANES, accumulator.psqt, number);
#pragma unroll
            for (int group = 0; group < 4; group++) {
                const unsigned* sums = &accumulator.sums[2 * group];
                unsigned four = multiply(sums[0], sums[8]) | multiply(sums[1], sums[9]) << 16;
                unsigned lanes = __ballot_sync(ALL_LANES, four != 0),
                         index = active + __popc(lanes & ((1u << lane) - 1));
                if (four) desk.products[index] = four, desk.groups[index] = 4 * (LANES * viewer + lane) + group;
                active += __popc(lanes);
            }
        }
        __syncwarp();
        int first = stack.first_bias[lane], second = stack.second_bias[lane];
#pragma unroll 16
        for (int index = 0; index < active; index++) {
            first = __dp4a(desk.products[index], __ldg(&stack.first[desk.groups[index]][lane]), first);
        }
        desk.hidden[lane] = squared(first, 7), desk.hidden[LANES + lane] = clipped(first, 7);
        __syncwarp();
#pragma unroll
        for (int group = 0; group < 16; group++)
            second = __dp4a(desk.links[group], __ldg(&stack.second[group][lane]), second);
        int terms = squared(first, 7) * stack.output[0][lane] + clipped(first, 7) * stack.output[1][lane] +
                    squared(second, 6) * stack.output[2][lane] + clipped(second, 6) * stack.output[3][lane] +
                    (lane == 30   ? first
                     : lane == 31 ? -first
                                  : 0);
        int output = __reduce_add_sync(ALL_LANES, terms) + stack.output_bias;
        return roundf(LABEL_SCALE * (psqt / 2 / 16 + int(output * 9600ll / 16384) / 16));
    }
};
