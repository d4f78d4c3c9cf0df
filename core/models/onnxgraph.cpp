#include "models/onnxgraph.h"

#include <onnx/onnx_pb.h>

#include <format>
#include <limits>

namespace kindred {
namespace {

constexpr int kOpset = 17;
/// The oldest that has this opset, so that older runtimes read the file too.
constexpr int kIrVersion = 8;

void declare(onnx::ValueInfoProto& value, const std::string& name,
             const std::vector<OnnxGraph::Axis>& shape)
{
    value.set_name(name);
    auto* type = value.mutable_type()->mutable_tensor_type();
    type->set_elem_type(onnx::TensorProto::FLOAT);
    for (const OnnxGraph::Axis& axis : shape) {
        auto* dimension = type->mutable_shape()->add_dim();
        if (const int* size = std::get_if<int>(&axis)) {
            dimension->set_dim_value(*size);
        } else {
            dimension->set_dim_param(std::get<const char*>(axis));
        }
    }
}

} // namespace

OnnxGraph::OnnxGraph(const Value& input, const std::vector<Axis>& shape)
    : m_model(std::make_shared<onnx::ModelProto>())
{
    m_model->set_ir_version(kIrVersion);
    m_model->add_opset_import()->set_version(kOpset);
    m_model->set_producer_name("Kindred");
    m_model->mutable_graph()->set_name("kindred");
    declare(*m_model->mutable_graph()->add_input(), input, shape);
}

OnnxGraph::Value OnnxGraph::newName(const std::string& kind)
{
    return std::format("{}_{}", kind, ++m_names);
}

OnnxGraph::Value OnnxGraph::floats(std::span<const float> values, const Sizes& shape)
{
    onnx::TensorProto& tensor = *m_model->mutable_graph()->add_initializer();
    tensor.set_name(newName("weight"));
    tensor.set_data_type(onnx::TensorProto::FLOAT);
    tensor.mutable_dims()->Add(shape.begin(), shape.end());
    tensor.set_raw_data(values.data(), values.size_bytes());
    return tensor.name();
}

OnnxGraph::Value OnnxGraph::integers(const Sizes& values)
{
    onnx::TensorProto& tensor = *m_model->mutable_graph()->add_initializer();
    tensor.set_name(newName("sizes"));
    tensor.set_data_type(onnx::TensorProto::INT64);
    tensor.add_dims(std::ssize(values));
    tensor.mutable_int64_data()->Add(values.begin(), values.end());
    return tensor.name();
}

OnnxGraph::Value OnnxGraph::op(const char* type, const std::vector<Value>& inputs,
                               const Attributes& attributes)
{
    return op(type, inputs, attributes, 1).front();
}

std::vector<OnnxGraph::Value> OnnxGraph::op(const char* type, const std::vector<Value>& inputs,
                                            const Attributes& attributes, int outputs)
{
    onnx::NodeProto& node = *m_model->mutable_graph()->add_node();
    node.set_op_type(type);
    node.set_name(newName(type));
    node.mutable_input()->Add(inputs.begin(), inputs.end());
    for (const auto& [name, value] : attributes) {
        onnx::AttributeProto& attribute = *node.add_attribute();
        attribute.set_name(name);
        if (const auto* sizes = std::get_if<Sizes>(&value)) {
            attribute.set_type(onnx::AttributeProto::INTS);
            attribute.mutable_ints()->Add(sizes->begin(), sizes->end());
        } else if (const auto* real = std::get_if<Real>(&value)) {
            attribute.set_type(onnx::AttributeProto::FLOAT);
            attribute.set_f(real->value);
        } else {
            attribute.set_type(onnx::AttributeProto::INT);
            attribute.set_i(std::get<std::int64_t>(value));
        }
    }
    for (int i = 0; i < outputs; ++i) {
        node.add_output(std::format("{}.{}", node.name(), i));
    }
    return {node.output().begin(), node.output().end()};
}

void OnnxGraph::addOutput(const Value& result, const Value& name, const std::vector<Axis>& shape)
{
    op("Identity", {result});
    m_model->mutable_graph()->mutable_node()->rbegin()->set_output(0, name);
    declare(*m_model->mutable_graph()->add_output(), name, shape);
}

Result<std::string> OnnxGraph::finish(const std::map<std::string, std::string>& metadata)
{
    for (const auto& [key, value] : metadata) {
        auto* entry = m_model->add_metadata_props();
        entry->set_key(key);
        entry->set_value(value);
    }
    if (const std::size_t size = m_model->ByteSizeLong(); size > std::numeric_limits<int>::max()) {
        return failure(std::format("The model takes {} MiB, and an ONNX file holds 2,048 at most. "
                                   "Use a smaller encoder, or an earlier block.",
                                   size >> 20U));
    }
    return m_model->SerializeAsString();
}

} // namespace kindred
