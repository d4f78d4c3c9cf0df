#pragma once

#include "compute/result.h"

#include <cstdint>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <vector>

namespace kindred {

/// One option, declared as data. Both the window's form and `--set` are built from it.
struct OptionSpec {
    enum class Type : std::uint8_t { Integer, Real, Choice };

    /// The default of a number that its owner works out, usually from the other options.
    static constexpr const char* kAuto = "auto";

    std::string name;
    Type type = Type::Real;
    std::string defaultValue;
    std::string help;
    double minimum = 0;
    double maximum = 0;
    std::vector<std::string> choices;

    static OptionSpec integer(std::string name, int minimum, int maximum, std::string help);
    static OptionSpec real(std::string name, double minimum, double maximum, std::string help);
    /// The first choice is the default.
    static OptionSpec choice(std::string name, std::vector<std::string> choices, std::string help);

    /// "a whole number from 1 to 10", "one of a, b".
    std::string allowed() const;
};

/// Option values by name, as the user typed them.
using Settings = std::map<std::string, std::string>;

/// Settings that have been checked, with defaults filled in.
class Options {
public:
    /// Fails on a name that `specs` lacks, or a value that it does not allow.
    static Result<Options> parse(std::span<const OptionSpec> specs, const Settings& settings);

    const std::string& text(const std::string& name) const { return m_values.at(name); }
    /// Empty for "auto".
    std::optional<double> real(const std::string& name) const;
    std::optional<int> integer(const std::string& name) const;

private:
    Settings m_values;
};

} // namespace kindred
