#pragma once

#include "compute/matrix.h"
#include "compute/result.h"

#include <map>
#include <memory>
#include <variant>

namespace onnx {
class ModelProto;
}

namespace kindred {

/// Builds an ONNX graph of opset 17, with one float input and float outputs.
class OnnxGraph {
public:
    /// A tensor's name in the graph.
    using Value = std::string;
    using Sizes = std::vector<std::int64_t>;
    struct Real {
        float value = 0;
    };
    using Attributes = std::map<std::string, std::variant<std::int64_t, Real, Sizes>>;

    /// A size, or the name of one that may vary.
    using Axis = std::variant<int, const char*>;

    /// Types, for the attribute `to` of Cast.
    static constexpr std::int64_t kFloat = 1;

    static constexpr std::int64_t kHalf = 10;

    OnnxGraph(const Value& input, const std::vector<Axis>& shape);

    Value floats(std::span<const float> values, const Sizes& shape);
    Value scalar(float value) { return floats({&value, 1}, {}); }
    Value row(const Matrix& matrix) { return floats(matrix.values, {std::ssize(matrix.values)}); }
    Value integers(const Sizes& values);

    Value op(const char* type, const std::vector<Value>& inputs, const Attributes& attributes = {});
    /// For an operator that has several outputs.
    std::vector<Value> op(const char* type, const std::vector<Value>& inputs,
                          const Attributes& attributes, int outputs);

    void addOutput(const Value& result, const Value& name, const std::vector<Axis>& shape);
    /// The file's bytes.
    Result<std::string> finish(const std::map<std::string, std::string>& metadata);

private:
    Value newName(const std::string& kind);

    std::shared_ptr<onnx::ModelProto> m_model;
    int m_names = 0;
};

} // namespace kindred
