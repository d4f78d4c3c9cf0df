#include "pipeline/settingscheck.h"

#include "base/errors.h"
#include "base/words.h"
#include "compute/methods/optionrules.h"
#include "compute/patches/bagmethod.h"
#include "pipeline/grouping.h"

namespace kindred {
namespace {

/// Each option that was given a value of its own and would do nothing, with the words for when that
/// is so.
Result<Settings> ignoredAmong(const RunSettings& settings, const Method& method)
{
    const std::vector<OptionSpec> specs = method.info().options;
    TRY_ASSIGN(const Options& options, Options::parse(specs, settings.options));
    const auto* rules = dynamic_cast<const OptionRules*>(&method);
    Settings ignored;
    if (rules == nullptr) {
        return ignored;
    }
    for (const auto& [names, when] :
         rules->ignoredOptions(options, settings.encoder.trainsNetwork())) {
        for (const OptionSpec& spec : specs) {
            if (std::ranges::contains(names, spec.name) &&
                options.text(spec.name) != spec.defaultValue) {
                ignored.emplace(spec.name, when);
            }
        }
    }
    return ignored;
}

Result<> checkMethod(const RunSettings& settings, const Method& method)
{
    const MethodInfo info = method.info();
    const QString title = QString::fromStdString(info.title);
    if (settings.encoder.trainsNetwork() && !info.trainsNetworks) {
        return misuse("%1 learns from a frozen encoder's features, and cannot train a network. "
                      "Choose a method that can, such as Dist-PU (distpu).",
                      title);
    }
    if (readsClassifier(method) && settings.task != Task::Drift) {
        return misuse("%1 says how unusual an image is, and cannot look for your examples. Use it "
                      "in Drift.",
                      title);
    }
    if (readsClassifier(method) && !mayHaveClassifier(settings.encoder)) {
        return misuse("%1 needs one encoder that has a classifier, such as %2.", title,
                      kClassifierEncoder);
    }
    const bool asksForPatches =
        settings.encoder.detail == Detail::Patches || settings.encoder.tilesAcross() > 0;
    if (asksForPatches && settings.task == Task::Find && !learnsFromPatches(method, settings)) {
        return misuse("%1 learns from whole images only. Set the detail and the tiles to auto, or "
                      "use Dist-PU (distpu) with its usual recipe.",
                      title);
    }
    TRY_ASSIGN(const Settings& ignored, ignoredAmong(settings, method));
    if (ignored.empty()) {
        return {};
    }
    const auto& [name, when] = *ignored.begin();
    return misuse("The option %1 of %2 does nothing %3. Leave it out.",
                  QString::fromStdString(name), title, QString::fromStdString(when));
}

} // namespace

QString usualEncoderFor(const Method& method, Task task)
{
    return readsClassifier(method) ? kClassifierEncoder : RunSettings::defaults(task).encoder.name;
}

bool learnsFromPatches(const Method& method, const RunSettings& settings)
{
    const auto* bagMethod = dynamic_cast<const BagMethod*>(&method);
    const auto options = Options::parse(method.info().options, settings.options);
    return bagMethod != nullptr && options && bagMethod->learnsFromBags(*options);
}

Result<double> parseFalseFlags(const QString& text)
{
    if (const auto share = parseShare(text); share && *share > 0 && *share <= kMaxFalseFlags) {
        return *share;
    }
    return misuse(
        "The share of false flags is above 0 and at most a half, such as 0.02 or 2%, not \"%1\".",
        text);
}

Result<> checkSettings(const RunSettings& settings, const MethodRegistry& methods)
{
    TRY_ASSIGN(const auto& method, methods.find(settings.method));
    TRY(checkMethod(settings, *method));
    TRY(checkEncoder(settings.encoder));
    if (!settings.words.isEmpty() && !mayReadWords(settings.encoder)) {
        return misuse("%1 cannot read words. Use the encoder %2, or leave the words out.",
                      settings.encoder.name, kWordEncoder);
    }
    return checkGroupBy(settings.groupBy);
}

Result<> checkSortSettings(const RunSettings& settings)
{
    return settings.encoder.trainsNetwork()
               ? usageError(
                     "Sort learns from a frozen encoder's features, and cannot train a network.")
               : Result<>();
}

RunSettings withoutIgnoredOptions(RunSettings settings, const MethodRegistry& methods)
{
    // Settings that are wrong in another way are refused when they are used.
    const Settings ignored =
        methods.find(settings.method)
            .and_then([&](const auto& method) { return ignoredAmong(settings, *method); })
            .value_or(Settings());
    std::erase_if(settings.options,
                  [&](const auto& option) { return ignored.contains(option.first); });
    return settings;
}

} // namespace kindred
