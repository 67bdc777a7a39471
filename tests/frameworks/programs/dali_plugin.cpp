// An operator that writes all of its output in the first iterations, and later leaves out one element of one sample.
#include <dali/pipeline/operator/operator.h>

using namespace dali;

class Forgetful : public Operator<CPUBackend> {
  public:
    explicit Forgetful(const OpSpec &spec) : Operator<CPUBackend>(spec) {}

    bool SetupImpl(std::vector<OutputDesc> &outputs, const Workspace &) override {
        outputs.push_back({TensorListShape<>({{2, 4}, {3, 5}}), DALI_INT16});
        return true;
    }

    void RunImpl(Workspace &workspace) override {
        auto &output = workspace.Output<CPUBackend>(0);
        std::fill_n(output.mutable_tensor<int16_t>(0), 8, 1);
        std::fill_n(output.mutable_tensor<int16_t>(1), ++iterations_ <= 3 ? 15 : 14, 1);
    }

  private:
    int iterations_ = 0;
};

DALI_REGISTER_OPERATOR(Forgetful, Forgetful, CPU);
DALI_SCHEMA(Forgetful).DocStr("").NumInput(0).NumOutput(1);
