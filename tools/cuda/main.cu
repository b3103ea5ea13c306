// Plays the teacher's noisy games and trains a network on them, all on one GPU. `docs/network.md` says how to run it.
#include <chrono>
#include <future>

#include "files.cuh"
#include "teacher_file.cuh"
#include "trainer.cuh"

constexpr unsigned VALIDATION = 1 << 17, FRESH = 16 * BATCH, WARM_UP_STEPS = 1000;
// Shares of the time. Rows are tied at the start. Games stop before the end, when their samples would hardly be used.
constexpr double TIED = 0.15, PLAYING = 0.9;
constexpr double SAVE_SECONDS = 120;

struct Flags {
    std::map<std::string, std::string> values{{"--teacher", ""},    {"--starts", ""},    {"--validation", ""},
                                              {"--out", ""},        {"--init", "none"},  {"--seconds", "1400"},
                                              {"--rate", "0.0015"}, {"--decay", "0.02"}, {"--reuse", "4"},
                                              {"--round", "64"},    {"--pool", "2000"},  {"--seed", "1"}};

    Flags(int count, char** words) {
        for (int index = 1; index < count; index += 2) {
            require(values.count(words[index]) && index + 1 < count,
                    std::string(words[index]) + " is not a flag with a value");
            values[words[index]] = words[index + 1];
        }
        for (auto& [flag, value] : values) require(!value.empty(), flag + " is needed");
    }

    double number(const std::string& flag) const {
        char* end;
        double number = strtod(values.at(flag).c_str(), &end);
        require(!*end && number >= 0, flag + " takes a number");
        return number;
    }
};

static void run(Flags flags) {
    double seconds = flags.number("--seconds"), rate = flags.number("--rate"), decay = flags.number("--decay");
    double round = 1e6 * flags.number("--round"), capacity = 1e6 * flags.number("--pool");
    unsigned steps = flags.number("--reuse") * round / BATCH;
    require(FRESH <= round && round <= capacity && capacity < 4e9 && steps > 0,
            "--round, --pool or --reuse is out of range");
    Random random{u64(flags.number("--seed"))};
    auto reading = std::async(std::launch::async, read_starts, flags.values["--starts"]);
    Teacher teacher = open_teacher(flags.values["--teacher"]);

    // The lab labelled this shard, so it holds this program's teacher to the lab's.
    Samples validation = read_shard(flags.values["--validation"], VALIDATION);
    unsigned* mislabelled = allocate<unsigned>(1);
    launch(count_mislabelled, VALIDATION * LANES, teacher, validation, mislabelled);
    require(download(mislabelled, 1)[0] == 0,
            "the labels in " + flags.values["--validation"] + " are not the teacher's");

    bool is_new = flags.values["--init"] == "none";
    Weights weights = is_new ? random_weights({random.next()}) : read_network(flags.values["--init"]);
    Trainer trainer(upload_model(weights, is_new), random.next());
    Samples pool{allocate<Board>(capacity), allocate<int16_t>(capacity), allocate<u64>(1), unsigned(capacity)};
    std::vector<Ply> book = reading.get();
    const Ply* starts = upload(book);
    int processors;
    check(cudaDeviceGetAttribute(&processors, cudaDevAttrMultiProcessorCount, 0));

    auto began = std::chrono::steady_clock::now();
    auto elapsed = [&] { return std::chrono::duration<double>(std::chrono::steady_clock::now() - began).count(); };
    std::future<void> saving;
    u64 written = 0;
    for (double playing = 0, saved = 0; elapsed() < seconds;) {
        if (double before = elapsed(); written == 0 || before < PLAYING * seconds) {
            launch(play_games, processors * PLAYING_BLOCKS * BLOCK, teacher, pool, starts, book.size(), random.next(),
                   written + u64(round));
            written = download(pool.written, 1)[0];
            playing += elapsed() - before;
            printf("fresh loss %.6f; ", trainer.validate(pool, written - FRESH, FRESH));
        }
        // Launches wait for room in the GPU's queue, so the clock here is never far ahead of its work.
        for (unsigned step = 0; step < steps; step++) {
            double progress = elapsed() / seconds, warmth = std::min(1.0, (trainer.steps + 1.0) / WARM_UP_STEPS);
            if (progress >= 1) break;
            if (progress >= TIED) untie(trainer.model);
            trainer.step(pool, std::min<u64>(written, pool.capacity),
                         {float(rate * warmth * (1 - progress)), float(decay)});
        }
        double loss = trainer.take_loss(), held_out = trainer.validate(validation, 0, VALIDATION);
        printf("%.0f s (%.0f playing), %llu million positions, %llu million samples: loss %.6f, held out %.6f\n",
               elapsed(), playing, written / 1000000, trainer.steps * BATCH / 1000000, loss, held_out);
        fflush(stdout);
        if (elapsed() - saved >= SAVE_SECONDS && !trainer.model.ties) {
            if (saving.valid()) saving.get();
            saving =
                std::async(std::launch::async, write_network, flags.values["--out"], download_network(trainer.model));
            saved = elapsed();
        }
    }
    if (saving.valid()) saving.get();
    untie(trainer.model);
    write_network(flags.values["--out"], download_network(trainer.model));
}

int main(int count, char** words) {
    try {
        run({count, words});
    } catch (const std::exception& error) {
        fprintf(stderr, "error: %s\n", error.what());
        return 1;
    }
}
