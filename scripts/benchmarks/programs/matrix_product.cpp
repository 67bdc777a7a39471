// Eigen's matrix product, with AVX2 and FMA. The argument is the number of products.
#include <Eigen/Core>
#include <cstdio>
#include <cstdlib>

int main(int, char **argv) {
    const int size = 256;
    Eigen::MatrixXf weights = Eigen::MatrixXf::Random(size, size), state = Eigen::MatrixXf::Random(size, size);
    for (int products = std::atoi(argv[1]); products > 0; products--) {
        state = weights * state;
        state /= state.cwiseAbs().maxCoeff();
    }
    std::printf("%.2f\n", state.cwiseAbs().mean());
}
