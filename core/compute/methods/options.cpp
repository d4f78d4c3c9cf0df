#include "compute/methods/options.h"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <format>
#include <ranges>

namespace kindred {
namespace {

std::optional<double> toNumber(std::string_view text)
{
    double value = 0;
    const auto [end, error] = std::from_chars(text.begin(), text.end(), value);
    return error == std::errc() && end == text.end() ? std::optional(value) : std::nullopt;
}

std::string joined(std::ranges::range auto&& words)
{
    std::string text;
    for (const std::string& word : words) {
        text += (text.empty() ? "" : ", ") + word;
    }
    return text;
}

bool allows(const OptionSpec& spec, const std::string& text)
{
    if (text == spec.defaultValue) {
        return true;
    }
    if (spec.type == OptionSpec::Type::Choice) {
        return std::ranges::contains(spec.choices, text);
    }
    const auto value = toNumber(text);
    return value && *value >= spec.minimum && *value <= spec.maximum &&
           (spec.type == OptionSpec::Type::Real || *value == std::floor(*value));
}

} // namespace

OptionSpec OptionSpec::integer(std::string name, int minimum, int maximum, std::string help)
{
    OptionSpec spec = real(std::move(name), minimum, maximum, std::move(help));
    spec.type = Type::Integer;
    return spec;
}

OptionSpec OptionSpec::real(std::string name, double minimum, double maximum, std::string help)
{
    return {std::move(name), Type::Real, kAuto, std::move(help), minimum, maximum, {}};
}

OptionSpec OptionSpec::choice(std::string name, std::vector<std::string> choices, std::string help)
{
    std::string first = choices.front();
    return {std::move(name),   Type::Choice, std::move(first), std::move(help), 0, 0,
            std::move(choices)};
}

std::string OptionSpec::allowed() const
{
    if (type == Type::Choice) {
        return "one of " + joined(choices);
    }
    return std::format("a {}number from {:g} to {:g}", type == Type::Integer ? "whole " : "",
                       minimum, maximum);
}

Result<Options> Options::parse(std::span<const OptionSpec> specs, const Settings& settings)
{
    Options options;
    for (const OptionSpec& spec : specs) {
        options.m_values[spec.name] = spec.defaultValue;
    }
    for (const auto& [name, value] : settings) {
        const auto spec = std::ranges::find(specs, name, &OptionSpec::name);
        if (spec == specs.end()) {
            return usageError(
                std::format("Unknown option \"{}\". The options here are {}.", name,
                            joined(specs | std::views::transform(&OptionSpec::name))));
        }
        if (!allows(*spec, value)) {
            return usageError(
                std::format("Option {} must be {}, not \"{}\".", name, spec->allowed(), value));
        }
        options.m_values[name] = value;
    }
    return options;
}

std::optional<double> Options::real(const std::string& name) const
{
    return toNumber(text(name));
}

std::optional<int> Options::integer(const std::string& name) const
{
    return real(name).transform([](double value) { return static_cast<int>(value); });
}

} // namespace kindred
