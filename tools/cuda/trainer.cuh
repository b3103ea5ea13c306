// From what the passes leave to a step of the optimiser.
//
// A row's gradient is the sum of those of the accumulators that it went into. These users are listed by row, and each
// list is cut into segments, so that the commonest rows are shared among many warps.
#pragma once

#include "passes.cuh"

constexpr int SEGMENT = 256, MAX_SEGMENTS = ROWS + 2 * BATCH * MAX_ROWS / SEGMENT, TRACES_IN_BLOCK = 64;
// Enough threads to fill a GPU, for the kernels that loop over their work.
constexpr int WORKERS = 1 << 18;
// `least_slope` over the mean slope, and the root mean square of the gradients' bytes.
constexpr float LEAST_SLOPE = 1.5f, GRADIENT_BYTE = 4;
static_assert(BLOCK == WIDTH / 4, "a block takes a row, or a sample's products");

struct Gradients {
    int first_segments[ROWS], lengths[MAX_SEGMENTS];
    alignas(16) int users[MAX_SEGMENTS * SEGMENT];
    alignas(16) int16_t sums[MAX_SEGMENTS][WIDTH];
    float4 dense[DENSE_CELLS];
    // Summed over batches.
    double loss;
};

__global__ void cut_segments(Batch* batch, Gradients* gradients) {
    int row = thread_number(), users = row < ROWS ? batch->users[row].count : 0;
    if (users == 0) return;
    int segment = gradients->first_segments[row] =
        atomicAdd(&batch->tally.segments.count, (users + SEGMENT - 1) / SEGMENT);
    for (int place = users; place % STRIDE; place++) gradients->users[segment * SEGMENT + place] = ZERO_USER;
    for (; users > 0; users -= SEGMENT) gradients->lengths[segment++] = min(users, SEGMENT);
}

__global__ void list_users(const Batch* batch, Gradients* gradients) {
    for (int index = thread_number(); index < batch->tally.uses.count; index += WORKERS) {
        Use use = batch->uses[index];
        gradients->users[gradients->first_segments[use.row] * SEGMENT + use.place] = use.user;
    }
}

__global__ void sum_segments(const Batch* batch, Gradients* gradients) {
    for (int segment = warp_number(); segment < batch->tally.segments.count; segment += 4 * WORKERS / LANES) {
        int sums[16];
        sum_rows(batch->gradients[0], &gradients->users[segment * SEGMENT], gradients->lengths[segment], sums);
        auto two = [&](int i) { return __byte_perm(sums[i], sums[i + 1], 0x5410); };
        uint4* target = reinterpret_cast<uint4*>(gradients->sums[segment]) + 2 * lane_number();
        target[0] = make_uint4(two(0), two(2), two(4), two(6)),
        target[1] = make_uint4(two(8), two(10), two(12), two(14));
    }
}

__global__ void step_rows(Model model, const Batch* batch, const Gradients* gradients, Rates rates) {
    int row = blockIdx.x, segments = (batch->users[row].count + SEGMENT - 1) / SEGMENT, sums[4] = {};
    if (segments == 0) return;
    Cell cell = model.rows[thread_number()];
    const short4* parts =
        reinterpret_cast<const short4*>(gradients->sums[gradients->first_segments[row]]) + threadIdx.x;
#pragma unroll 8
    for (int segment = 0; segment < segments; segment++) {
        short4 part = parts[segment * BLOCK];
        sums[0] += part.x, sums[1] += part.y, sums[2] += part.z, sums[3] += part.w;
    }
    float unit = batch->unit, gradient[4] = {unit * sums[0], unit * sums[1], unit * sums[2], unit * sums[3]};
    adam(cell, gradient, {rates.learning * (row < FIRST_LINK_ROW ? 1 : LINK_RATE), rates.decay}, ROW_LIMIT);
    model.store_row_cell(thread_number(), cell);
}

// A block takes some traces of one stack. A thread takes the weights of four products, and a few of the tail's.
__global__ void sum_traces(const Batch* batch, Gradients* gradients) {
    Share share(batch->tally.kept, blockIdx.x, TRACES_IN_BLOCK);
    if (share.start >= share.end) return;
    int thread = threadIdx.x;
    float4 first[4][GROUP / 4] = {}, second[2] = {};
    float rest = 0;
    auto add = [](float4& sum, float4 four, float factor) {
        sum.x += four.x * factor, sum.y += four.y * factor, sum.z += four.z * factor, sum.w += four.w * factor;
    };
#pragma unroll 4
    for (int place = share.start; place < share.end; place++) {
        const Trace& trace = batch->traces[share.stack * BATCH + place];
        unsigned products = reinterpret_cast<const unsigned*>(trace.products)[thread];
#pragma unroll
        for (int i = 0; i < GROUP; i++) {
            add(first[i / 4][i % 4], reinterpret_cast<const float4*>(trace.by_first)[i % 4],
                (products >> 8 * (i / 4) & 255) * (1 / PRODUCT_ONE));
        }
#pragma unroll
        for (int i = 0; i < 2; i++)
            add(second[i], reinterpret_cast<const float4*>(trace.by_second)[thread % 4 * 2 + i],
                trace.activated[thread / 4]);
        rest += thread < GROUP           ? trace.by_first[thread]
                : thread < GROUP + LANES ? trace.by_second[thread - GROUP]
                                         : trace.by_output[thread - GROUP - LANES];
    }
    float4 *totals = &gradients->dense[share.stack * DENSE_WEIGHTS / 4], *tail = totals + FIRST_WEIGHTS / 4;
    int product = thread / 2 % 2 * (WIDTH / 2) + thread / 4 * 8 + thread % 2 * 4;
#pragma unroll
    for (int i = 0; i < GROUP; i++) atomicAdd(&totals[product * GROUP / 4 + i], first[i / 4][i % 4]);
#pragma unroll
    for (int i = 0; i < 2; i++) atomicAdd(&tail[GROUP / 4 + 2 * thread + i], second[i]);
    atomicAdd(reinterpret_cast<float*>(tail) + thread + (thread < GROUP ? 0 : 2 * GROUP * LANES), rest);
}

__global__ void step_dense(Model model, Gradients* gradients, Rates rates) {
    int index = thread_number();
    Cell cell = model.dense[index];
    float4 sum = gradients->dense[index];
    gradients->dense[index] = {};
    adam(cell, {sum.x, sum.y, sum.z, sum.w}, rates,
         4 * index % DENSE_WEIGHTS < FIRST_WEIGHTS ? FIRST_LIMIT : TAIL_LIMIT);
    model.store_dense_cell(index, cell);
}
static_assert(DENSE_CELLS % BLOCK == 0);

// Clears the batch, and sets its scales for the next from what this one found.
__global__ void close_batch(Batch* batch, Gradients* gradients) {
    if (thread_number() < ROWS) batch->users[thread_number()].count = 0;
    if (thread_number() != 0) return;
    Totals totals = batch->tally.totals;
    gradients->loss += totals.loss;
    if (totals.squares > 0) {
        batch->least_slope = LEAST_SLOPE * totals.slopes / BATCH;
        batch->unit *= sqrt(totals.squares / totals.neurons) / GRADIENT_BYTE;
    }
    batch->tally = {};
}

__global__ void prepare_batch(Batch* batch) {
    batch->gradients[ZERO_USER][lane_number()] = make_uint4(0x80808080, 0x80808080, 0x80808080, 0x80808080);
    batch->unit = 1e-3f;
}

class Trainer {
  public:
    Model model;
    u64 steps = 0;

    Trainer(const Model& model, u64 seed) : model(model), random{seed} { launch(prepare_batch, LANES, batch); }

    // One step, by a batch from the first `filled` samples.
    void step(const Samples& samples, unsigned filled, Rates rates) {
        pass(samples, filled, random.next(), true);
        launch(cut_segments, ROWS, batch, gradients);
        launch(list_users, WORKERS, batch, gradients);
        launch(sum_segments, 4 * WORKERS, batch, gradients);
        launch(step_rows, ROWS * BLOCK, model, batch, gradients, rates);
        launch(sum_traces, (BATCH / TRACES_IN_BLOCK + STACKS) * BLOCK, batch, gradients);
        launch(step_dense, DENSE_CELLS, model, gradients, rates);
        launch(close_batch, ROWS, batch, gradients);
        steps++;
    }

    // The mean loss of the batches since the last call.
    double take_loss() {
        double loss = download(&gradients->loss, 1)[0] / batches / BATCH;
        check(cudaMemset(&gradients->loss, 0, sizeof loss));
        batches = 0;
        return loss;
    }

    // The mean loss of `count` samples from number `first` on. Call `take_loss` first.
    double validate(const Samples& samples, u64 first, u64 count) {
        for (u64 offset = first; offset < first + count; offset += BATCH) {
            pass(samples, 0, offset, false);
            launch(close_batch, ROWS, batch, gradients);
        }
        return take_loss();
    }

  private:
    Random random;
    Batch* batch = allocate<Batch>(1);
    Gradients* gradients = allocate<Gradients>(1);
    u64 batches = 0;

    void pass(const Samples& samples, unsigned filled, u64 offset, bool learning) {
        launch(draw, BATCH, batch, samples, filled, offset);
        launch(run_passes, (BATCH / SAMPLES_IN_WARP + STACKS) * LANES, model, batch, learning, random.next());
        batches++;
    }
};
