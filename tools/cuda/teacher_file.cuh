// Reads the teacher's file, and lays its weights out for a warp.
#pragma once

#include "teacher.cuh"

struct TeacherReader {
    std::string path, bytes = read_file(path);
    size_t position = 0;

    template <class T>
    std::vector<T> plain(size_t count) {
        require(count * sizeof(T) <= bytes.size() - position, path + " is cut short");
        std::vector<T> values(count);
        memcpy(values.data(), &bytes[position], count * sizeof(T));
        position += count * sizeof(T);
        return values;
    }

    // An array in signed LEB128.
    std::vector<int> packed(size_t count) {
        plain<char>(17);
        std::vector<int> values;
        u64 bits = 0;
        int shift = 0;
        for (uint8_t byte : plain<uint8_t>(plain<unsigned>(1)[0])) {
            require(shift < 32, path + " is damaged");
            bits |= u64(byte & 127) << shift, shift += 7;
            if (byte < 128) values.push_back(bits - (byte & 64 ? bit(shift) : 0)), bits = shift = 0;
        }
        require(values.size() == count, path + " is damaged");
        return values;
    }

    void layer(int* biases, int (*weights)[LANES], int groups) {
        std::copy_n(plain<int>(LANES).begin(), LANES, biases);
        std::vector<int> words = plain<int>(LANES * groups);
        for (int index = 0; index < LANES * groups; index++) weights[index % groups][index / groups] = words[index];
    }
};

inline Teacher open_teacher(const std::string& path) {
    TeacherReader reader{path};
    auto append = [](auto& values, const auto& more) { values.insert(values.end(), more.begin(), more.end()); };
    std::vector<unsigned> header = reader.plain<unsigned>(3);
    require(header[0] == 0x6A448AFA && header[1] == 0xA85B2205, path + " is not a Stockfish 19 network");
    reader.plain<char>(size_t(header[2]) + 4);
    std::vector<int> bias = reader.packed(TEACHER_WIDTH), link_psqt;
    std::vector<uint8_t> links;
    for (int rows : {THREAT_ROWS, LINK_ROWS - THREAT_ROWS}) {
        append(links, reader.plain<uint8_t>(rows * TEACHER_WIDTH));
        append(link_psqt, reader.packed(rows * TEACHER_STACKS));
    }
    for (uint8_t& byte : links) byte += 128;

    std::vector<int> weights = reader.packed(TEACHER_PIECE_ROWS * TEACHER_WIDTH);
    std::vector<int> piece_psqt = reader.packed(TEACHER_PIECE_ROWS * TEACHER_STACKS);
    append(weights, bias), append(piece_psqt, std::vector<int>(TEACHER_STACKS));
    std::vector<int> pieces(weights.size() / 2);
    for (size_t word = 0; word < pieces.size(); word++) {
        size_t row = word / 512, part = word / 128 % 4, lane = word / 4 % LANES;
        const int* two = &weights[TEACHER_WIDTH * row + 512 * (part / 2) + 16 * lane + 8 * (part % 2) + 2 * (word % 4)];
        pieces[word] = two[0] + 65536 * two[1];
    }

    std::vector<TeacherStack> stacks(TEACHER_STACKS);
    for (TeacherStack& stack : stacks) {
        reader.plain<int>(1);
        reader.layer(stack.first_bias, stack.first, TEACHER_WIDTH / 4);
        reader.layer(stack.second_bias, stack.second, 16);
        stack.output_bias = reader.plain<int>(1)[0];
        std::vector<int8_t> output = reader.plain<int8_t>(4 * LANES);
        for (int index = 0; index < 4 * LANES; index++) stack.output[index / LANES][index % LANES] = output[index];
    }
    return {reinterpret_cast<uint4*>(upload(pieces)),
            reinterpret_cast<uint4*>(upload(links)),
            upload(piece_psqt),
            upload(link_psqt),
            upload_link_rows(),
            upload(stacks)};
}
