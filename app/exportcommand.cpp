#include "commands.h"
#include "console.h"
#include "delivery.h"

#include "base/errors.h"
#include "batch/batchexport.h"
#include "platform/locations.h"
#include "ui/charts/figures.h"

#include <QJsonArray>
#include <Qt>

using namespace Qt::StringLiterals;

namespace kindred {
namespace {

QList<Output> allOutputs()
{
    QList<Output> outputs;
    std::ranges::transform(outputKinds(), std::back_inserter(outputs), &OutputKind::output);
    return outputs;
}

Result<> readImages(const Arguments& arguments, ExportRequest& exports)
{
    const QMap<QString, Which> choices{{u"predicted"_s, Which::Predicted},
                                       {u"labelled"_s, Which::Labeled},
                                       {u"labeled"_s, Which::Labeled},
                                       {u"all"_s, Which::All}};
    const QString choice = arguments.value(u"images"_s);
    if (!arguments.has(u"images"_s)) {
        return {};
    }
    if (!choices.contains(choice)) {
        return misuse("--images takes predicted, labelled or all, not \"%1\".", choice);
    }
    if (std::ranges::none_of(exports.targets.keys(),
                             [](Output output) { return kindOf(output).images.has_value(); })) {
        return usageError("--images has no effect without --paths, --features, --copy, --link, "
                          "--fiftyone, --maps, --megadetector or --xmp.");
    }
    exports.images = choices[choice];
    return {};
}

Result<BatchExport> requestFrom(const Arguments& arguments, const ExportRequest& exports)
{
    BatchExport request{
        arguments.operand(), {}, arguments.value(u"concept"_s), exports, drawFigures};
    if (exports.targets.isEmpty()) {
        return usageError("There is nothing to write: give --model, --report, --out, --labels or "
                          "another output that kindred export --help lists.");
    }
    request.ofSort = arguments.has(u"sort"_s);
    if (request.ofSort && (arguments.has(u"run"_s) || arguments.has(u"concept"_s))) {
        return usageError("--sort chooses the run, so it cannot go with --run or --concept.");
    }
    request.exports.keepsFolders = arguments.has(u"keep-folders"_s);
    if (request.exports.keepsFolders && !exports.targets.contains(Output::Copies) &&
        !exports.targets.contains(Output::Links)) {
        return usageError("--keep-folders has no effect without --copy or --link.");
    }
    if (arguments.has(u"run"_s)) {
        request.run = arguments.value(u"run"_s).toLongLong();
        if (*request.run <= 0) {
            return misuse("--run takes a run's number, not \"%1\".", arguments.value(u"run"_s));
        }
        if (arguments.has(u"concept"_s)) {
            return usageError(
                "A run belongs to one concept, so give --run or --concept, not both.");
        }
    }
    return readImages(arguments, request.exports).transform([&] { return request; });
}

void printOutcome(const Arguments& arguments, const BatchExportOutcome& outcome)
{
    QJsonObject json{{u"run"_s, outcome.run > 0 ? QJsonValue(outcome.run) : QJsonValue()}};
    QJsonArray written;
    QStringList lines;
    for (const auto& [output, count] : outcome.exported.asKeyValueRange()) {
        const OutputKind& kind = kindOf(output);
        if (!kind.unit.isEmpty()) {
            json[kind.key] = count;
        }
        written << arguments.value(kind.option);
        lines << describeExport(output, count, arguments.value(kind.option));
    }
    json[u"written"_s] = written;
    json[u"retrained"_s] = outcome.retrained;
    json[u"warnings"_s] = QJsonArray::fromStringList(outcome.warnings);
    json[u"disclosures"_s] = QJsonArray::fromStringList(outcome.disclosures);
    printWarnings(outcome.warnings);
    lines << outcome.disclosures;
    if (std::ranges::any_of(outcome.exported.keys(), comesFromRun)) {
        const QString run = outcome.run > 0 ? u"run %1"_s.arg(outcome.run) : u"a new run"_s;
        lines.prepend(outcome.retrained
                          ? u"From %1, made just now to take in the latest labels:"_s.arg(run)
                          : u"From %1:"_s.arg(run));
    }
    arguments.has(u"json"_s) ? print(json) : print(lines.join(u'\n'));
}

} // namespace

Result<> exportCommand(const QStringList& words)
{
    Arguments arguments(u"export"_s, u"PROJECT"_s,
                        u"Writes a run's model, report or results, or a project's labels."_s);
    addOutputOptions(arguments, allOutputs());
    arguments.add(
        u"images"_s, u"WHICH"_s,
        u"predicted, labelled or all. The default is predicted for --paths, --copy, --link and --maps, else all."_s);
    arguments.add(
        u"run"_s, u"N"_s,
        u"The run, by its number. The default is the newest, or a new one if the labels have changed since."_s);
    arguments.add(u"keep-folders"_s, {}, u"With --copy or --link: keep each image's subfolders."_s);
    arguments.add(u"sort"_s, {}, u"Take Sort's run and labels, whatever the project opens on."_s);
    arguments.add(u"concept"_s, u"NAME"_s,
                  u"The concept or the reference. The default is what the project opens on."_s);
    if (const auto proceed = arguments.parse(words); !proceed || !*proceed) {
        return proceed.transform([](bool) {});
    }
    TRY_ASSIGN(const ExportRequest& exports, exportsFrom(arguments, allOutputs()));
    TRY_ASSIGN(const BatchExport& request, requestFrom(arguments, exports));
    TRY_ASSIGN(const BatchExportOutcome& outcome,
               batchExport(request, MethodRegistry(pluginFolders()), Console().job()));
    printOutcome(arguments, outcome);
    return {};
}

} // namespace kindred
