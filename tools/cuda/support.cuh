// Errors, memory, launches and random numbers.
#pragma once

#include <cuda_runtime.h>

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <cstdio>
#include <cstring>
#include <fstream>
#include <sstream>
#include <stdexcept>
#include <string>
#include <vector>

#define BOTH __host__ __device__ __forceinline__
#define DEVICE __device__ __forceinline__

using u64 = unsigned long long;

constexpr unsigned ALL_LANES = ~0u;
constexpr int LANES = 32;
constexpr int WARPS_IN_BLOCK = 4;
constexpr int BLOCK = LANES * WARPS_IN_BLOCK;

inline void require(bool condition, const std::string& complaint) {
    if (!condition) throw std::runtime_error(complaint);
}
inline void check(cudaError_t status) { require(status == cudaSuccess, cudaGetErrorString(status)); }

inline std::string read_file(const std::string& path) {
    std::ifstream file(path, std::ios::binary);
    require(file.good(), "cannot read " + path);
    std::ostringstream bytes;
    bytes << file.rdbuf();
    return bytes.str();
}

// Zeroed device memory that lasts as long as the process.
template <class T>
T* allocate(size_t count) {
    void* memory;
    check(cudaMalloc(&memory, count * sizeof(T)));
    check(cudaMemset(memory, 0, count * sizeof(T)));
    return static_cast<T*>(memory);
}

template <class T>
T* upload(const std::vector<T>& values) {
    T* memory = allocate<T>(values.size());
    check(cudaMemcpy(memory, values.data(), values.size() * sizeof(T), cudaMemcpyHostToDevice));
    return memory;
}

template <class T>
std::vector<T> download(const T* memory, size_t count) {
    std::vector<T> values(count);
    check(cudaMemcpy(values.data(), memory, count * sizeof(T), cudaMemcpyDeviceToHost));
    return values;
}

// Runs `kernel` on `threads` threads, rounded up to whole blocks.
template <class... Parameters, class... Arguments>
void launch(void (*kernel)(Parameters...), size_t threads, Arguments... arguments) {
    kernel<<<(threads + BLOCK - 1) / BLOCK, BLOCK>>>(arguments...);
    check(cudaGetLastError());
}

DEVICE int thread_number() { return blockIdx.x * BLOCK + threadIdx.x; }
DEVICE int warp_number() { return thread_number() / LANES; }
DEVICE int lane_number() { return threadIdx.x % LANES; }

// The sum of `count` over the lanes before this one. `total` becomes the sum over all of them.
DEVICE int sum_before(int count, int& total) {
    int sum = count;
#pragma unroll
    for (int distance = 1; distance < LANES; distance *= 2) {
        int before = __shfl_up_sync(ALL_LANES, sum, distance);
        if (lane_number() >= distance) sum += before;
    }
    total = __shfl_sync(ALL_LANES, sum, LANES - 1);
    return sum - count;
}

DEVICE float sum_of_lanes(float value) {
#pragma unroll
    for (int distance = 1; distance < LANES; distance *= 2) value += __shfl_xor_sync(ALL_LANES, value, distance);
    return value;
}

// SplitMix64.
struct Random {
    u64 state;

    BOTH u64 next() {
        u64 bits = state += 0x9e3779b97f4a7c15;
        bits = (bits ^ bits >> 30) * 0xbf58476d1ce4e5b9;
        bits = (bits ^ bits >> 27) * 0x94d049bb133111eb;
        return bits ^ bits >> 31;
    }
    BOTH unsigned below(unsigned limit) { return (next() >> 32) * limit >> 32; }
    BOTH float fraction() { return below(1 << 24) * (1.0f / (1 << 24)); }
    BOTH bool one_in(unsigned odds) { return below(odds) == 0; }
};
