// The forward and backward passes of `src/lab/train/backprop.rs`. A warp takes one sample at a time.
#pragma once

#include "games.cuh"
#include "model.cuh"

constexpr int BATCH = 65536, SAMPLES_IN_WARP = 8;
// Blocks that share a multiprocessor.
constexpr int PASSING_BLOCKS = 5;
// Rows are summed so many at a time, and their lists are padded to suit.
constexpr int STRIDE = 8, MAX_ROWS = LANES + MAX_LINKS;
static_assert(MAX_ROWS % STRIDE == 0);
// The gradients of an accumulator that is all zeros, which pads lists.
constexpr int ZERO_USER = 2 * STACKS * BATCH;
constexpr float FLAT = 0.25f;

// A counter to a sector of the cache, so that additions do not queue.
struct alignas(32) Counter {
    int count;
};

// What a sample that went backward leaves for the gradient of its stack.
struct Trace {
    // Four words for each lane.
    uint4 products[LANES];
    float activated[2 * GROUP];
    float by_first[GROUP], by_second[LANES], by_output[3 * GROUP + LANES];
};

// An accumulator that a row went into, and its place among the row's users.
struct Use {
    int row, place, user;
};

// Sums over the samples of a pass. The last two follow the gradients of the accumulators.
struct Totals {
    double loss, slopes, squares, neurons;
};

// The samples are sorted by stack. Those that go backward are numbered `stack * BATCH + place`.
struct Batch {
    Board boards[STACKS][BATCH];
    int16_t labels[STACKS][BATCH];
    Trace traces[STACKS * BATCH];
    // For each side of each such sample, the gradient of its accumulator, as bytes plus 128.
    uint4 gradients[ZERO_USER + 1][LANES];
    Use uses[2 * BATCH * MAX_ROWS];
    Counter users[ROWS];
    struct {
        Counter drawn[STACKS], kept[STACKS], uses, segments;
        Totals totals;
    } tally;
    // A sample with a smaller slope goes backward only now and then, with this one. `unit` is a gradient's byte.
    float least_slope, unit;
};

// Takes a batch at random from the first `filled` samples, or in order from `offset` if `filled` is zero.
__global__ void draw(Batch* batch, Samples samples, unsigned filled, u64 offset) {
    u64 number = offset + thread_number();
    unsigned index = filled ? Random{Random{number}.next()}.next() % filled : number % samples.capacity;
    Board board = samples.boards[index];
    int stack = (__popcll(board.occupied()) - 1) * STACKS / 32;
    // One lane asks for the places of all that share its stack.
    unsigned peers = __match_any_sync(ALL_LANES, stack), before = __popc(peers & ((1u << lane_number()) - 1));
    int start = before == 0 ? atomicAdd(&batch->tally.drawn[stack].count, __popc(peers)) : 0;
    int place = __shfl_sync(ALL_LANES, start, first(peers)) + before;
    batch->boards[stack][place] = board, batch->labels[stack][place] = samples.labels[index];
}

// Deals each stack's `counts` out in shares of `size`, and finds share number `share`. It is empty if there is none.
struct Share {
    int stack = 0, start, end = 0;

    DEVICE Share(const Counter* counts, int share, int size) : start(share * size) {
        for (; stack < STACKS; stack++) {
            int count = counts[stack].count;
            if (start < count) {
                end = min(count, start + size);
                return;
            }
            start -= (count + size - 1) / size * size;
        }
        stack = 0;
    }
};

// This lane's 16 columns of the sum of the rows of `table` that `list` names. Up to 256 fit in 16 bits.
DEVICE void sum_rows(const uint4* table, const int* list, int count, int (&sums)[16]) {
    unsigned all[4] = {}, odd[4] = {};
    for (int index = 0; index < count; index += STRIDE) {
        int4 low = *reinterpret_cast<const int4*>(list + index),
             high = *reinterpret_cast<const int4*>(list + index + 4);
        int rows[STRIDE] = {low.x, low.y, low.z, low.w, high.x, high.y, high.z, high.w};
        uint4 bytes[STRIDE];
#pragma unroll
        for (int i = 0; i < STRIDE; i++) bytes[i] = __ldg(&table[unsigned(rows[i] * LANES + lane_number())]);
#pragma unroll
        for (int i = 0; i < STRIDE; i++) {
            unsigned words[4] = {bytes[i].x, bytes[i].y, bytes[i].z, bytes[i].w};
#pragma unroll
            for (int word = 0; word < 4; word++)
                all[word] += words[word], odd[word] += __byte_perm(words[word], 0, 0x4341);
        }
    }
    int bias = 128 * ((count + STRIDE - 1) / STRIDE * STRIDE);
#pragma unroll
    for (int i = 0; i < 16; i++) {
        unsigned two = i % 2 ? odd[i / 4] : all[i / 4] - (odd[i / 4] << 8);
        sums[i] = int(i & 2 ? two >> 16 : two & 0xffff) - bias;
    }
}

// The loss, and its slope by the network's output.
DEVICE float2 loss_of(float output, float target) {
    auto sigmoid = [](float x) { return __fdividef(1, 1 + __expf(-fmaxf(x, -60))); };
    float steep = sigmoid(output), steep_miss = steep - sigmoid(target);
    float flat = sigmoid(FLAT * output), flat_miss = flat - sigmoid(FLAT * target);
    return {steep_miss * steep_miss + flat_miss * flat_miss,
            2 * (steep_miss * steep * (1 - steep) + FLAT * flat_miss * flat * (1 - flat))};
}

DEVICE int dot(const int (&left)[4], const int8_t* right) {
    int4 words = __ldg(reinterpret_cast<const int4*>(right));
    return __dp4a(left[0], words.x, __dp4a(left[1], words.y, __dp4a(left[2], words.z, __dp4a(left[3], words.w, 0))));
}

// A warp's working memory.
struct Workbench {
    Survey survey;
    alignas(16) int rows[2][MAX_ROWS];
};

// One sample on its way through the network.
struct Pass {
    const Model& model;
    const Stack& stack;
    Workbench& bench;
    int lane = lane_number(), count;
    // For each side and each of the lane's products, its two clipped neurons, as the halves of a word.
    unsigned neurons[2][8];
    int products[4];
    // The lower half of the warp activates the first layer by clipping, and the upper half by squaring.
    float first, activated, second;

    DEVICE void list_rows(const Board& board) {
        bench.survey.take(board);
        int pieces = __popcll(board.occupied()), flips[2], bases[2];
        count = pieces + bench.survey.list_links(bench.survey, ~0ull, bench.rows[0] + pieces);
        __syncwarp();
#pragma unroll
        for (int side = 0; side < 2; side++) {
            int king = king_of(board, side);
            flips[side] = flip_for(king, side), bases[side] = PIECE_ROWS * king_bucket((king ^ flips[side]) & 63);
        }
        for (int index = lane; index < (count + STRIDE - 1) / STRIDE * STRIDE; index += LANES) {
            int input = index < pieces ? bench.survey.features[bench.survey.squares[index]] : bench.rows[0][index];
#pragma unroll
            for (int side = 0; side < 2; side++) {
                int row = ZERO_ROW, flip = flips[side];
                if (index < pieces) row = bases[side] + (input ^ flip);
                else if (index < count) row = FIRST_LINK_ROW + __ldg(&model.link_rows[input ^ link(flip, flip)]);
                bench.rows[side][index] = model.ties && index < count ? __ldg(&model.ties[row]) : row;
            }
        }
        __syncwarp();
    }

    // The network's output, in units of `OUTPUT_SCALE`.
    DEVICE float forward(const Board& board) {
        list_rows(board);
#pragma unroll
        for (int side = 0; side < 2; side++) {
            int sums[16];
            sum_rows(reinterpret_cast<const uint4*>(model.rounded_rows), bench.rows[side], count, sums);
            products[2 * side] = products[2 * side + 1] = 0;
#pragma unroll
            for (int i = 0; i < 8; i++) {
                int a = min(max(2 * sums[i], 0), 255), b = min(max(2 * sums[8 + i], 0), 255);
                neurons[side][i] = a | b << 16;
                products[2 * side + i / 4] |= (a * b + 256) >> 9 << 8 * (i % 4);
            }
        }
        int sum = 0;
#pragma unroll
        for (int neuron = 0; neuron < GROUP; neuron++) {
            int total = __reduce_add_sync(ALL_LANES, dot(products, stack.first[neuron][lane]));
            if (lane % GROUP == neuron) sum = total;
        }
        const Tail& tail = stack.tail;
        first = sum * (1 / (PRODUCT_ONE * FIRST_WEIGHT_ONE)) + __ldg(&tail.first_bias[lane % GROUP]);
        activated = __saturatef(lane < GROUP ? first : first * first);
        second = __ldg(&tail.second_bias[lane]);
#pragma unroll
        for (int input = 0; input < 2 * GROUP; input++) {
            second += __shfl_sync(ALL_LANES, activated, input) * __ldg(&tail.second[input][lane]);
        }
        second = __saturatef(second);
        return sum_of_lanes((lane < GROUP ? first * __ldg(&tail.output[lane]) : 0) +
                            activated * __ldg(&tail.output[GROUP + lane]) +
                            second * __ldg(&tail.output[3 * GROUP + lane]));
    }

    // Fills `trace`, and returns the gradient of this lane's neuron of the first layer.
    DEVICE float backward_tail(float slope, Trace& trace) const {
        const Tail& tail = stack.tail;
        float by_second = second > 0 && second < 1 ? slope * __ldg(&tail.output[3 * GROUP + lane]) : 0;
        float by_activated = slope * __ldg(&tail.output[GROUP + lane]);
#pragma unroll
        for (int neuron = 0; neuron < LANES; neuron++) {
            by_activated += __shfl_sync(ALL_LANES, by_second, neuron) * __ldg(&stack.second_turned[neuron][lane]);
        }
        float by_first = activated > 0 && activated < 1 ? by_activated * (lane < GROUP ? 1 : 2 * first) : 0;
        by_first += __shfl_xor_sync(ALL_LANES, by_first, GROUP);
        by_first += slope * __ldg(&tail.output[lane % GROUP]);
        trace.products[lane] = make_uint4(products[0], products[1], products[2], products[3]);
        trace.activated[lane] = activated, trace.by_second[lane] = by_second;
        if (lane < GROUP) trace.by_first[lane] = by_first, trace.by_output[lane] = slope * first;
        trace.by_output[GROUP + lane] = slope * activated, trace.by_output[3 * GROUP + lane] = slope * second;
        return by_first;
    }

    // Writes the gradients of both accumulators, rounded down after adding `dither`. Returns this lane's squares.
    DEVICE float backward_products(float by_first, float unit, float dither, uint4 (*gradients)[LANES]) const {
        // Bytes are enough for the first layer's gradient.
        float step =
            fmaxf(__uint_as_float(__reduce_max_sync(ALL_LANES, __float_as_uint(fabsf(by_first)))), 1e-20f) / 127;
        int four = (__float2int_rn(by_first / step) & 255) << 8 * (lane % 4), bytes[4];
        four |= __shfl_xor_sync(ALL_LANES, four, 1);
        four |= __shfl_xor_sync(ALL_LANES, four, 2);
#pragma unroll
        for (int word = 0; word < 4; word++) bytes[word] = __shfl_sync(ALL_LANES, four, 4 * word);
        float scale = step / (FIRST_WEIGHT_ONE * 255 * unit), squares = 0;
#pragma unroll
        for (int side = 0; side < 2; side++) {
            unsigned words[4] = {};
#pragma unroll
            for (int i = 0; i < 8; i++) {
                float by_product = scale * dot(bytes, stack.first_turned[8 * side + i][lane]);
                unsigned pair[2] = {neurons[side][i] & 0xffff, neurons[side][i] >> 16};
#pragma unroll
                for (int half = 0; half < 2; half++) {
                    float gradient = pair[half] > 0 && pair[half] < 255 ? by_product * pair[1 - half] : 0;
                    squares += gradient * gradient;
                    words[2 * half + i / 4] |= unsigned(128 + min(max(__float2int_rd(gradient + dither), -127), 127))
                                               << 8 * (i % 4);
                }
            }
            gradients[side][lane] = make_uint4(words[0], words[1], words[2], words[3]);
        }
        return squares;
    }

    // Notes that each row went into the accumulators of `sample`.
    DEVICE void enrol(Batch* batch, int sample) const {
        int start = __shfl_sync(ALL_LANES, lane == 0 ? atomicAdd(&batch->tally.uses.count, 2 * count) : 0, 0);
        for (int index = lane; index < 2 * count; index += LANES) {
            int row = bench.rows[index % 2][index / 2];
            batch->uses[start + index] = {row, atomicAdd(&batch->users[row].count, 1), 2 * sample + index % 2};
        }
    }
};

__global__ __launch_bounds__(BLOCK, PASSING_BLOCKS) void run_passes(Model model, Batch* batch, bool learning,
                                                                    u64 seed) {
    __shared__ Workbench benches[WARPS_IN_BLOCK];
    Share share(batch->tally.drawn, warp_number(), SAMPLES_IN_WARP);
    Random random{Random{seed + warp_number()}.next()};
    float losses = 0, slopes = 0, squares = 0, neurons = 0, least_slope = batch->least_slope, unit = batch->unit;
    for (int place = share.start; place < share.end; place++) {
        Pass pass{model, model.stacks[share.stack], benches[threadIdx.x / LANES]};
        float target = batch->labels[share.stack][place] / OUTPUT_SCALE;
        auto [loss, slope] = loss_of(pass.forward(batch->boards[share.stack][place]), target);
        losses += loss, slopes += fabsf(slope);
        if (!learning || fabsf(slope) <= least_slope * random.fraction()) continue;
        int kept = pass.lane == 0 ? atomicAdd(&batch->tally.kept[share.stack].count, 1) : 0;
        int sample = share.stack * BATCH + __shfl_sync(ALL_LANES, kept, 0);
        float by_first = pass.backward_tail(copysignf(fmaxf(fabsf(slope), least_slope), slope), batch->traces[sample]);
        squares += pass.backward_products(by_first, unit, random.fraction(), &batch->gradients[2 * sample]);
        neurons += 2 * WIDTH;
        pass.enrol(batch, sample);
    }
    squares = sum_of_lanes(squares);
    if (lane_number() != 0) return;
    Totals& totals = batch->tally.totals;
    atomicAdd(&totals.loss, double(losses)), atomicAdd(&totals.slopes, double(slopes));
    atomicAdd(&totals.squares, double(squares)), atomicAdd(&totals.neurons, double(neurons));
}
