// The teacher of `src/bin/lab/teacher.rs`, evaluated by one warp. A lane holds 32 neurons of each accumulator.
#pragma once

#include "board.cuh"

constexpr int TEACHER_WIDTH = 1024, TEACHER_FEATURES = 32 * 704, STACKS = 8, FIRST_OUTPUTS = 16;
// A row is read in this many pieces of 16 bytes for each lane.
constexpr int PIECES = TEACHER_WIDTH / 8 / LANES;

struct Stack {
    // By output and side: the weights on a lane's 16 products.
    int4 first[FIRST_OUTPUTS][2][LANES];
    int first_bias[FIRST_OUTPUTS], second_bias[LANES], second[LANES][LANES], output[LANES], output_bias;
};

struct Accumulator {
    uint4 sums[PIECES];
    // A lane holds the column of stack `lane % STACKS`.
    int psqt;
};

// A position whose accumulators are kept, so that those of positions near it cost a few rows.
struct Anchor {
    // As its mover sees it, and as the other side does.
    Board views[2];
    uint4 sums[2][PIECES][LANES];
    int psqt[2][LANES];
};

struct Teacher {
    const uint4 *bias, *rows;
    const int* psqt;
    const Stack* stacks;

    // Adds or removes the men on `squares` of `view`.
    template <bool ADD> DEVICE void apply(Accumulator& accumulator, const Board& view, u64 squares) const {
        int mirror = view.king() & 4 ? 0 : 7, king = view.king() ^ mirror, lane = lane_number();
        int bucket = 4 * (7 - (king >> 3)) + 7 - (king & 7);
        for (; squares; squares &= squares - 1) {
            int square = first(squares), kind = view.kind_at(square);
            int plane = kind == KING ? 10 : 2 * (kind - 1) + !(view.ours & bit(square));
            int feature = 704 * bucket + 64 * plane + (square ^ mirror), column = __ldcg(&psqt[STACKS * feature + lane % STACKS]);
            accumulator.psqt += ADD ? column : -column;
            auto combine = [](unsigned sums, unsigned row) { return ADD ? __vadd2(sums, row) : __vsub2(sums, row); };
#pragma unroll
            for (int piece = 0; piece < PIECES; piece++) {
                uint4 row = __ldcg(&rows[(PIECES * feature + piece) * LANES + lane]), &sums = accumulator.sums[piece];
                sums = {combine(sums.x, row.x), combine(sums.y, row.y), combine(sums.z, row.z), combine(sums.w, row.w)};
            }
        }
    }

    // The accumulator of the mover of `view`, who is `side` of the anchor.
    DEVICE Accumulator accumulate(const Board& view, const Anchor& anchor, int side) const {
        Accumulator accumulator;
        Board known = anchor.views[side];
        bool is_near = known.men(KING) & known.ours & view.men(KING) & view.ours;
        u64 changed = (known.ours ^ view.ours) | (known.ones ^ view.ones) | (known.twos ^ view.twos) | (known.fours ^ view.fours);
#pragma unroll
        for (int piece = 0; piece < PIECES; piece++) {
            accumulator.sums[piece] = is_near ? anchor.sums[side][piece][lane_number()] : bias[piece * LANES + lane_number()];
        }
        accumulator.psqt = is_near ? anchor.psqt[side][lane_number()] : 0;
        if (is_near) apply<false>(accumulator, known, changed & known.occupied());
        apply<true>(accumulator, view, (is_near ? changed : ~0ull) & view.occupied());
        return accumulator;
    }

    // Makes `board` the anchor. Its mover was `side` of the old one.
    DEVICE void move_anchor(Anchor& anchor, const Board& board, int side) const {
        Accumulator both[2] = {accumulate(board, anchor, side), accumulate(board.turned(), anchor, !side)};
        __syncwarp();
        anchor.views[0] = board, anchor.views[1] = board.turned();
#pragma unroll
        for (int viewer = 0; viewer < 2; viewer++) {
#pragma unroll
            for (int piece = 0; piece < PIECES; piece++) anchor.sums[viewer][piece][lane_number()] = both[viewer].sums[piece];
            anchor.psqt[viewer][lane_number()] = both[viewer].psqt;
        }
        __syncwarp();
    }

    // Two clipped neurons times their partners, as two bytes.
    static DEVICE unsigned multiply(unsigned low, unsigned high) {
        low = __vimin_s16x2_relu(low, 0x007f007f), high = __vimin_s16x2_relu(high, 0x007f007f);
        return (low & 0xffff) * (high & 0xffff) >> 7 | ((low >> 16) * (high >> 16) >> 7) << 8;
    }

    // The value for the mover of `board`, who is `side` of the anchor.
    DEVICE int value(const Board& board, const Anchor& anchor, int side) const {
        int lane = lane_number(), number = (__popcll(board.occupied()) - 1) / 4, products[2][4], psqt[2];
        const Stack& stack = stacks[number];
#pragma unroll
        for (int viewer = 0; viewer < 2; viewer++) {
            Accumulator accumulator = accumulate(viewer ? board.turned() : board, anchor, side ^ viewer);
            psqt[viewer] = __shfl_sync(ALL_LANES, accumulator.psqt, number);
#pragma unroll
            for (int piece = 0; piece < 2; piece++) {
                uint4 low = accumulator.sums[piece], high = accumulator.sums[piece + 2];
                products[viewer][2 * piece] = multiply(low.x, high.x) | multiply(low.y, high.y) << 16;
                products[viewer][2 * piece + 1] = multiply(low.z, high.z) | multiply(low.w, high.w) << 16;
            }
        }
        int hidden = 0, direct = 0;
#pragma unroll
        for (int output = 0; output < FIRST_OUTPUTS; output++) {
            int sum = 0;
#pragma unroll
            for (int viewer = 0; viewer < 2; viewer++) {
                int4 weights = __ldg(&stack.first[output][viewer][lane]);
                sum = __dp4a(products[viewer][0], weights.x, __dp4a(products[viewer][1], weights.y, sum));
                sum = __dp4a(products[viewer][2], weights.z, __dp4a(products[viewer][3], weights.w, sum));
            }
            sum = __reduce_add_sync(ALL_LANES, sum) + stack.first_bias[output];
            if (output == 15) direct = sum;
            else if (lane % 15 == output) hidden = sum;
        }
        hidden = lane < 15 ? int(min((long long)hidden * hidden >> 19, 127ll)) : min(max(hidden >> 6, 0), 127);
        int second = stack.second_bias[lane];
#pragma unroll
        for (int input = 0; input < 30; input++) second += __shfl_sync(ALL_LANES, hidden, input) * stack.second[input][lane];
        int output = __reduce_add_sync(ALL_LANES, min(max(second >> 6, 0), 127) * stack.output[lane]) + stack.output_bias;
        return ((psqt[0] - psqt[1]) / 2 + output + int(direct * 9600ll / 8128)) / 16;
    }
};

inline Teacher open_teacher(const std::string& path) {
    std::string bytes = read_file(path);
    size_t position = 0;
    auto take = [&](auto example, size_t count) {
        size_t size = count * sizeof example;
        require(size <= bytes.size() - position, path + " is cut short");
        std::vector<decltype(example)> values(count);
        memcpy(values.data(), &bytes[position], size);
        position += size;
        return values;
    };
    auto header = take(0u, 3);
    require(header[0] == 0x7AF32F20 && header[1] == 0x1C102EF2, path + " is not a Stockfish 15.1 network");
    take(char(), size_t(header[2]) + 4);
    Teacher teacher;
    teacher.bias = upload(take(uint4(), PIECES * LANES));
    teacher.rows = upload(take(uint4(), TEACHER_FEATURES * PIECES * LANES));
    teacher.psqt = upload(take(0, TEACHER_FEATURES * STACKS));
    std::vector<Stack> stacks(STACKS);
    for (Stack& stack : stacks) {
        take(0, 1);
        std::copy_n(take(0, FIRST_OUTPUTS).begin(), FIRST_OUTPUTS, stack.first_bias);
        auto first = take(u64(), FIRST_OUTPUTS * TEACHER_WIDTH / 8);
        for (int half = 0; half < 2 * FIRST_OUTPUTS; half++) {
            for (int lane = 0; lane < LANES; lane++) {
                u64 pieces[2] = {first[2 * half * LANES + lane], first[(2 * half + 1) * LANES + lane]};
                memcpy(&stack.first[half / 2][half % 2][lane], pieces, sizeof pieces);
            }
        }
        std::copy_n(take(0, LANES).begin(), LANES, stack.second_bias);
        auto second = take(int8_t(), LANES * LANES);
        for (int index = 0; index < LANES * LANES; index++) stack.second[index % LANES][index / LANES] = second[index];
        stack.output_bias = take(0, 1)[0];
        std::copy_n(take(int8_t(), LANES).begin(), LANES, stack.output);
    }
    teacher.stacks = upload(stacks);
    return teacher;
}
