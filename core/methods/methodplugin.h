#pragma once

#include "compute/methods/method.h"

#include <QtPlugin>

#include <memory>

namespace kindred {

/// What a plugin's entry class implements. Its metadata holds `libtorch`, the version it was built
/// with.
class MethodPlugin {
public:
    MethodPlugin() = default;
    MethodPlugin(const MethodPlugin&) = delete;
    MethodPlugin& operator=(const MethodPlugin&) = delete;
    virtual ~MethodPlugin() = default;

    virtual std::vector<std::shared_ptr<const Method>> methods() const = 0;
};

} // namespace kindred

#define KINDRED_METHOD_PLUGIN_IID "kindred.MethodPlugin/1"
Q_DECLARE_INTERFACE(kindred::MethodPlugin, KINDRED_METHOD_PLUGIN_IID)
