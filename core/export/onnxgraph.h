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

/// Builds an ONNX graph of opset 17, with one float input and one float output. The first axis of
/// both is the batch.
class OnnxGraph {
public:
    /// A tensor's name in the graph.
    using Value = std::string;
    using Sizes = std::vector<std::int64_t>;
    struct Real {
        float value = 0;
    };
    using Attributes = std::map<std::string, std::variant<std::int64_t, Real, Sizes>>;

    /// `shape` leaves out the batch.
    OnnxGraph(const Value& input, const Sizes& shape);

    Value floats(std::span<const float> values, const Sizes& shape);
    Value scalar(float value) { return floats({&value, 1}, {}); }
    Value row(const Matrix& matrix) { return floats(matrix.values, {std::ssize(matrix.values)}); }
    Value integers(const Sizes& values);

    Value op(const char* type, const std::vector<Value>& inputs, const Attributes& attributes = {});
    /// For an operator that has several outputs.
    std::vector<Value> op(const char* type, const std::vector<Value>& inputs,
                          const Attributes& attributes, int outputs);

    /// The file's bytes, with `result` as the output `name`: one value for each item of the batch.
    Result<std::string> finish(const Value& result, const Value& name,
                               const std::map<std::string, std::string>& metadata);

private:
    Value newName(const std::string& kind);

    std::shared_ptr<onnx::ModelProto> m_model;
    int m_names = 0;
};

} // namespace kindred
