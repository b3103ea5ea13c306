// The trainer of `src/bin/lab/train`, with the first layer as a dense matrix product, which a GPU does faster than a
// sparse one. A batch's accumulators are sorted by king bucket into tiles, and each tile is one product.
#pragma once

#include "games.cuh"

#ifndef WIDTH
#define WIDTH 1024
#endif
#ifndef BATCH
#define BATCH 65536
#endif

constexpr int FEATURES = 768, KING_BUCKETS = 10, OUTPUT_BUCKETS = 8, MATRIX = FEATURES * WIDTH;
// The last of the output layer's weights are its biases.
constexpr int OUTPUT_WEIGHTS = OUTPUT_BUCKETS * 2 * WIDTH, OUTPUTS = OUTPUT_WEIGHTS + OUTPUT_BUCKETS;
constexpr int TILE = BATCH / 32, TILES = 2 * BATCH / TILE + KING_BUCKETS, SAMPLES_IN_WARP = 32;
constexpr float INPUT_ONE = 127.5f, INPUT_LIMIT = 127 / INPUT_ONE, OUTPUT_ONE = 64, OUTPUT_LIMIT = 1.98f;
constexpr float OUTPUT_SCALE = 400, FLAT = 0.25f, MOMENTUM = 0.9f, VARIANCE_MOMENTUM = 0.999f, WEIGHT_DECAY = 0.01f;
// Lifts gradients clear of the smallest 16-bit floats.
constexpr float GRADIENT_ONE = 256;

// The map of `--king-buckets 10`, for a king on files a to d.
BOTH int king_bucket(int rank, int file) {
    return rank == 0 ? file : rank < 3 ? 2 + 2 * rank + file / 2 : rank < 5 ? 8 : 9;
}

struct Weight {
    float value, mean, variance;

    DEVICE void adam(float gradient, float rate, float debias) {
        mean = MOMENTUM * mean + (1 - MOMENTUM) * gradient;
        variance = VARIANCE_MOMENTUM * variance + (1 - VARIANCE_MOMENTUM) * gradient * gradient;
        value -= rate * (WEIGHT_DECAY * value + debias * mean / (sqrtf(variance) + 1e-9f));
    }
};

struct alignas(16) Eight {
    __half values[8];
};

// A batch's samples, sorted three ways.
struct Batch {
    Board boards[BATCH];
    float targets[BATCH];
    // For each sample and side: its king bucket, and its place among that bucket's members.
    int buckets[2 * BATCH], places[2 * BATCH];
    // The members of each king bucket, as 2 * sample + side, and then the samples of each output bucket.
    int members[KING_BUCKETS + OUTPUT_BUCKETS][2 * BATCH];
    // A counter to a cache line, so that additions do not queue.
    int counts[KING_BUCKETS + OUTPUT_BUCKETS][LANES];
    int first_tiles[KING_BUCKETS + 1];

    DEVICE int enrol(int list, int member) {
        unsigned peers = __match_any_sync(ALL_LANES, list);
        int leader = first(peers), start = lane_number() == leader ? atomicAdd(&counts[list][0], __popcll(peers)) : 0;
        int place = __shfl_sync(ALL_LANES, start, leader) + __popcll(peers & (bit(lane_number()) - 1));
        members[list][place] = member;
        return place;
    }
};

struct Model {
    // A matrix for each king bucket, and then one that they share (the factoriser).
    Weight *inputs, *outputs;
    // The passes use the rounded weights, which trains the network exactly as it will be played.
    __half *rounded_inputs, *rounded_outputs;
    Batch* batch;
    // For each tile: its rows of inputs, its sums (and then their gradients), and its share of the gradient.
    __half *features, *sums;
    float *input_gradients, *output_gradients;
    const __half** tile_weights;
    double* loss;
};

// Takes a batch at random from the first `filled` samples, or in order from `offset` if `filled` is zero.
__global__ void draw(Batch* batch, Samples samples, unsigned filled, u64 offset) {
    int sample = thread_number();
    unsigned index = filled ? Random{Random{offset + sample}.next()}.below(filled) : offset + sample;
    Board board = batch->boards[sample] = samples.boards[index];
    batch->targets[sample] = samples.values[index] / OUTPUT_SCALE;
    for (int side = 0; side < 2; side++) {
        int king = (side ? board.turned() : board).king(), member = 2 * sample + side;
        int bucket = batch->buckets[member] = king_bucket(king >> 3, (king & 4 ? ~king : king) & 3);
        batch->places[member] = batch->enrol(bucket, member);
    }
    batch->enrol(KING_BUCKETS + (__popcll(board.occupied()) - 1) * OUTPUT_BUCKETS / 32, sample);
}

// The bucket of a tile. Spare tiles count as more of the last.
DEVICE int bucket_of(const Batch* batch, int tile) {
    int bucket = 0;
    while (bucket < KING_BUCKETS - 1 && tile >= batch->first_tiles[bucket + 1]) bucket++;
    return bucket;
}

__global__ void lay_out_tiles(Model model) {
    if (warp_number() != 0) return;
    for (int bucket = 0, tiles = 0; bucket < KING_BUCKETS; bucket++) {
        model.batch->first_tiles[bucket + 1] = tiles += (model.batch->counts[bucket][0] + TILE - 1) / TILE;
    }
    __syncwarp();
    for (int tile = lane_number(); tile < TILES; tile += LANES) {
        model.tile_weights[tile] = model.rounded_inputs + bucket_of(model.batch, tile) * MATRIX;
    }
}

// A warp writes one row of zeros and ones, a rank of one kind of man at a time.
__global__ void encode(Model model) {
    const Batch* batch = model.batch;
    int row = warp_number(), bucket = bucket_of(batch, row / TILE), place = row - batch->first_tiles[bucket] * TILE;
    Board view{};
    if (place < batch->counts[bucket][0]) {
        int member = batch->members[bucket][place];
        view = member & 1 ? batch->boards[member / 2].turned() : batch->boards[member / 2];
    }
    int mirror = view.king() & 4 ? 7 : 0;
    for (int piece = lane_number(); piece < FEATURES / 8; piece += LANES) {
        unsigned rank = (view.men(1 + piece / 16) & (piece & 8 ? ~view.ours : view.ours)) >> 8 * (piece & 7);
        Eight eight;
#pragma unroll
        for (int file = 0; file < 8; file++) eight.values[file] = __float2half(rank >> (file ^ mirror) & 1 ? 1.0f : 0.0f);
        reinterpret_cast<Eight*>(model.features)[row * (FEATURES / 8) + piece] = eight;
    }
}

// Returns the loss of `backprop::loss`, and its slope.
DEVICE float2 loss_of(float output, float target) {
    auto sigmoid = [](float x) { return 1 / (1 + expf(-x)); };
    float steep = sigmoid(output), steep_miss = steep - sigmoid(target);
    float flat = sigmoid(FLAT * output), flat_miss = flat - sigmoid(FLAT * target);
    return {steep_miss * steep_miss + flat_miss * flat_miss,
            2 * (steep_miss * steep * (1 - steep) + FLAT * flat_miss * flat * (1 - flat))};
}

// The output layer, forward and back. A warp takes some samples of one output bucket.
__global__ __launch_bounds__(BLOCK, 3) void output_layer(Model model, bool learning) {
    constexpr int HALF = WIDTH / 8 / LANES;
    const Batch* batch = model.batch;
    int lane = lane_number(), bucket = 0, start = warp_number() * SAMPLES_IN_WARP, count;
    while (count = batch->counts[KING_BUCKETS + bucket][0], start >= count) {
        start -= (count + SAMPLES_IN_WARP - 1) / SAMPLES_IN_WARP * SAMPLES_IN_WARP;
        if (++bucket == OUTPUT_BUCKETS) return;
    }
    count = min(count - start, SAMPLES_IN_WARP);
    int sample = batch->members[KING_BUCKETS + bucket][start + min(lane, count - 1)], rows[2];
    for (int side = 0; side < 2; side++) {
        rows[side] = batch->first_tiles[batch->buckets[2 * sample + side]] * TILE + batch->places[2 * sample + side];
    }
    const Eight* weights = reinterpret_cast<Eight*>(model.rounded_outputs + bucket * 2 * WIDTH) + lane;
    float target = batch->targets[sample], bias = model.outputs[OUTPUT_WEIGHTS + bucket].value;
    float gradients[2 * HALF][8] = {}, bias_gradient = 0, loss = 0;
    auto activation = [](__half sum) { return __saturatef(__half2float(sum) * (1 / INPUT_ONE)); };
    for (int number = 0; number < count; number++) {
        Eight *sides[2], sums[2 * HALF];
        for (int side = 0; side < 2; side++) {
            sides[side] = reinterpret_cast<Eight*>(model.sums) + __shfl_sync(ALL_LANES, rows[side], number) * (WIDTH / 8) + lane;
        }
        float output = 0;
#pragma unroll
        for (int piece = 0; piece < 2 * HALF; piece++) sums[piece] = sides[piece / HALF][piece % HALF * LANES];
#pragma unroll
        for (int piece = 0; piece < 2 * HALF; piece++) {
            Eight weight = weights[piece * LANES];
#pragma unroll
            for (int i = 0; i < 8; i++) {
                float active = activation(sums[piece].values[i]);
                output += active * active * __half2float(weight.values[i]);
            }
        }
        for (int distance = 1; distance < LANES; distance *= 2) output += __shfl_xor_sync(ALL_LANES, output, distance);
        auto [miss, slope] = loss_of(output + bias, __shfl_sync(ALL_LANES, target, number));
        loss += miss, bias_gradient += slope;
#pragma unroll
        for (int piece = 0; piece < 2 * HALF; piece++) {
            Eight weight = weights[piece * LANES], back;
#pragma unroll
            for (int i = 0; i < 8; i++) {
                float active = activation(sums[piece].values[i]), pull = slope * active;
                gradients[piece][i] += pull * active;
                back.values[i] = __float2half(active < 1 ? 2 * GRADIENT_ONE * pull * __half2float(weight.values[i]) : 0);
            }
            sides[piece / HALF][piece % HALF * LANES] = back;
        }
    }
    if (lane == 0) atomicAdd(model.loss, double(loss));
    if (!learning) return;
    if (lane == 0) atomicAdd(&model.output_gradients[OUTPUT_WEIGHTS + bucket], bias_gradient);
    float4* totals = reinterpret_cast<float4*>(model.output_gradients + bucket * 2 * WIDTH) + 2 * lane;
#pragma unroll
    for (int quad = 0; quad < 4 * HALF; quad++) {
        const float* four = &gradients[quad / 2][quad % 2 * 4];
        atomicAdd(&totals[quad / 2 * 2 * LANES + quad % 2], float4{four[0], four[1], four[2], four[3]});
    }
}

__global__ void step_inputs(Model model, float rate, float debias) {
    int index = thread_number();
    Weight own[KING_BUCKETS], shared = model.inputs[KING_BUCKETS * MATRIX + index];
    float total = 0;
#pragma unroll
    for (int bucket = 0; bucket < KING_BUCKETS; bucket++) own[bucket] = model.inputs[bucket * MATRIX + index];
#pragma unroll
    for (int bucket = 0; bucket < KING_BUCKETS; bucket++) {
        float gradient = 0;
        for (int tile = model.batch->first_tiles[bucket]; tile < model.batch->first_tiles[bucket + 1]; tile++) {
            gradient += model.input_gradients[tile * MATRIX + index];
        }
        own[bucket].adam(gradient / (GRADIENT_ONE * BATCH), rate, debias);
        total += gradient;
    }
    shared.adam(total / (GRADIENT_ONE * BATCH), rate, debias);
    shared.value = fminf(fmaxf(shared.value, -INPUT_LIMIT), INPUT_LIMIT);
    model.inputs[KING_BUCKETS * MATRIX + index] = shared;
#pragma unroll
    for (int bucket = 0; bucket < KING_BUCKETS; bucket++) {
        own[bucket].value = fminf(fmaxf(own[bucket].value, -INPUT_LIMIT - shared.value), INPUT_LIMIT - shared.value);
        model.inputs[bucket * MATRIX + index] = own[bucket];
        model.rounded_inputs[bucket * MATRIX + index] = __float2half(rintf((own[bucket].value + shared.value) * INPUT_ONE));
    }
}

__global__ void step_outputs(Model model, float rate, float debias) {
    int index = thread_number();
    if (index >= OUTPUTS) return;
    Weight& weight = model.outputs[index];
    weight.adam(model.output_gradients[index] / BATCH, rate, debias);
    weight.value = fminf(fmaxf(weight.value, -OUTPUT_LIMIT), OUTPUT_LIMIT);
    model.rounded_outputs[index] = __float2half(rintf(weight.value * OUTPUT_ONE) / OUTPUT_ONE);
    model.output_gradients[index] = 0;
}

class Trainer {
  public:
    Model model;
    u64 steps = 0;

    explicit Trainer(Random random) {
        auto spread = [&](float range) { return range * (random.below(1 << 20) / float(1 << 20) - 0.5f); };
        std::vector<Weight> inputs((KING_BUCKETS + 1) * MATRIX), outputs(OUTPUTS);
        for (int index = 0; index < MATRIX; index++) {
            bool own_king = index / WIDTH / 64 == 2 * (KING - 1);
            inputs[KING_BUCKETS * MATRIX + index].value = spread(0.12f) + (own_king ? 0.1f : 0);
        }
        // Every output bucket starts alike, so that a neuron means the same in all of them.
        for (int index = 0; index < OUTPUT_WEIGHTS; index++) {
            outputs[index].value = index < 2 * WIDTH ? spread(0.2f) : outputs[index - 2 * WIDTH].value;
        }
        model = {upload(inputs), upload(outputs), allocate<__half>(KING_BUCKETS * MATRIX), allocate<__half>(OUTPUTS),
                 allocate<Batch>(1), allocate<__half>(TILES * TILE * FEATURES), allocate<__half>(TILES * TILE * WIDTH),
                 allocate<float>(TILES * MATRIX), allocate<float>(OUTPUTS), allocate<const __half*>(TILES), allocate<double>(1)};
        tile_features = tiles(model.features, TILE * FEATURES), tile_sums = tiles(model.sums, TILE * WIDTH);
        check(cublasCreate(&blas));
        optimise(0, 0);
    }

    void step(const Samples& samples, unsigned filled, float rate) {
        forward(samples, filled, steps++ * BATCH, true);
        check(cublasGemmStridedBatchedEx(blas, CUBLAS_OP_N, CUBLAS_OP_T, WIDTH, FEATURES, TILE, &ONE, model.sums, CUDA_R_16F,
                                         WIDTH, TILE * WIDTH, model.features, CUDA_R_16F, FEATURES, TILE * FEATURES, &ZERO,
                                         model.input_gradients, CUDA_R_32F, WIDTH, MATRIX, TILES, CUBLAS_COMPUTE_32F,
                                         CUBLAS_GEMM_DEFAULT));
        optimise(rate, sqrt(1 - pow(VARIANCE_MOMENTUM, double(steps))) / (1 - pow(MOMENTUM, double(steps))));
    }

    // The loss summed since the last call.
    double take_loss() {
        double loss = download(model.loss, 1)[0];
        check(cudaMemset(model.loss, 0, sizeof loss));
        return loss;
    }

    double mean_loss(const Samples& samples) {
        for (unsigned offset = 0; offset < samples.capacity; offset += BATCH) forward(samples, 0, offset, false);
        return take_loss() / samples.capacity;
    }

  private:
    static constexpr float ONE = 1, ZERO = 0;
    cublasHandle_t blas;
    void **tile_features, **tile_sums;

    static void** tiles(__half* start, size_t stride) {
        std::vector<void*> pointers;
        for (int tile = 0; tile < TILES; tile++) pointers.push_back(start + tile * stride);
        return upload(pointers);
    }

    void forward(const Samples& samples, unsigned filled, u64 offset, bool learning) {
        check(cudaMemsetAsync(model.batch->counts, 0, sizeof model.batch->counts));
        launch(draw, BATCH, model.batch, samples, filled, offset);
        launch(lay_out_tiles, LANES, model);
        launch(encode, size_t(TILES) * TILE * LANES, model);
        check(cublasGemmBatchedEx(blas, CUBLAS_OP_N, CUBLAS_OP_N, WIDTH, TILE, FEATURES, &ONE, (const void* const*)model.tile_weights,
                                  CUDA_R_16F, WIDTH, tile_features, CUDA_R_16F, FEATURES, &ZERO, tile_sums, CUDA_R_16F, WIDTH,
                                  TILES, CUBLAS_COMPUTE_32F, CUBLAS_GEMM_DEFAULT));
        launch(output_layer, (BATCH / SAMPLES_IN_WARP + OUTPUT_BUCKETS) * LANES, model, learning);
    }

    void optimise(float rate, float debias) {
        launch(step_inputs, MATRIX, model, rate, debias);
        launch(step_outputs, OUTPUTS, model, rate, debias);
    }
};
