#include "planted.h"
#include <Eigen/Geometry>
#include <Eigen/StdVector>
#include <memory>
#include <vector>

struct Body {
    APART Body() {}
    APART void step(double dt) {
        position += dt * velocity;
    }
    Eigen::Vector3d position = Eigen::Vector3d::Zero();
    Eigen::Vector3d velocity FORGET(Eigen::Vector3d::Zero());
};
STUDY(Body) {
    std::vector<Body> bodies(8);
    for (Body &body : bodies)
        body.step(0.1);
    ACT_IF(bodies[3].position.norm() > 1);
}

struct Filter {
    EIGEN_MAKE_ALIGNED_OPERATOR_NEW
    APART Filter() {}
    APART void predict() {
        covariance = motion * covariance * motion.transpose() + noise;
    }
    Eigen::Matrix4f motion = Eigen::Matrix4f::Identity();
    Eigen::Matrix4f covariance = Eigen::Matrix4f::Identity();
    Eigen::Matrix4f noise FORGET(Eigen::Matrix4f::Zero());
};
STUDY(Filter) {
    auto filter = std::make_unique<Filter>();
    filter->predict();
    ACT_IF(filter->covariance.trace() > 10);
}

struct Pose {
    APART Pose() {}
    Eigen::Vector3f origin = Eigen::Vector3f::Zero();
    Eigen::Quaternionf heading FORGET(Eigen::Quaternionf::Identity());
};
STUDY(Pose) {
    std::vector<Pose, Eigen::aligned_allocator<Pose>> track(3);
    ACT_IF((track[1].heading * Eigen::Vector3f::UnitX()).y() > 0.5f);
}

struct Layer {
    APART Layer(int inputs, int outputs) : weights(Eigen::MatrixXf::Ones(outputs, inputs)) {}
    APART Eigen::VectorXf forward(const Eigen::VectorXf &x) const {
        return gain * (weights * x);
    }
    Eigen::MatrixXf weights;
    float gain FORGET(1);
};
STUDY(Layer) {
    Layer layer(16, 4);
    ACT_IF(layer.forward(Eigen::VectorXf::Ones(16)).sum() > 100);
}

struct Camera {
    APART Camera() {}
    Eigen::Isometry3d view FORGET(Eigen::Isometry3d::Identity());
    Eigen::Vector2i size{640, 480};
};
STUDY(Camera) {
    auto camera = std::allocate_shared<Camera>(Eigen::aligned_allocator<Camera>());
    ACT_IF((camera->view * Eigen::Vector3d(0, 0, 1)).z() < 0);
}

int main() {
    study_Body(), study_Filter(), study_Pose(), study_Layer(), study_Camera();
}
