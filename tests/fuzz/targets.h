#pragma once

#include <QByteArrayList>
#include <QString>

#include <functional>
#include <map>

namespace kindred::test {

/// One of Kindred's own parsers, with the code that trusts what it gives.
struct FuzzTarget {
    /// Sound inputs.
    QByteArrayList seeds;
    /// Whether the input was accepted. It must never crash or throw.
    std::function<bool(const QByteArray&)> run;
};

/// By name, each with a function that sets it up.
const std::map<QString, FuzzTarget (*)()>& fuzzTargets();

} // namespace kindred::test
