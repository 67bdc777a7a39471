// A text generator keeps timings in a Stats, and one of them is never set to zero.
// The sum is garbage long before printf looks at it. Run it with scripts/run.
#include <cstdio>
#include <memory>

struct Stats {
    long model_load_ms = 0;
    long first_token_ms = 0;
    long aggregate_sampling_time_ms; // the bug: "= 0" is missing
    long num_generated_tokens = 0;
};

class Runner {
  public:
    explicit Runner(int vocabulary_size) : vocabulary_size_(vocabulary_size) {}

    int step(int token) {
        stats_.aggregate_sampling_time_ms += 1 + token % 3;
        stats_.num_generated_tokens++;
        return (token * 31 + 7) % vocabulary_size_;
    }

    const Stats &stats() const {
        return stats_;
    }

  private:
    int vocabulary_size_;
    Stats stats_;
};

static void print_summary(const Stats &stats) {
    std::printf("generated %ld tokens\n", stats.num_generated_tokens);
    std::printf("sampling took %ld ms\n", stats.aggregate_sampling_time_ms);
}

int main() {
    auto runner = std::make_unique<Runner>(32000);
    int token = 1;
    for (int i = 0; i < 40; i++)
        token = runner->step(token);
    print_summary(runner->stats());
}
