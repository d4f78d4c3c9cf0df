#include "runoptions.h"

#include "base/errors.h"
#include "compute/try.h"
#include "delivery.h"
#include "pipeline/runassets.h"

using namespace Qt::StringLiterals;

namespace kindred {

Result<BatchRun> batchRunFrom(const Arguments& arguments, RunSettings settings,
                              const std::vector<OptionSpec>& methodOptions)
{
    TRY_ASSIGN(const auto delivery, deliveryFrom(arguments, true));
    TRY_ASSIGN(const auto groupBy, groupByFrom(arguments));
    settings.groupBy = groupBy.value_or(settings.groupBy);
    TRY_ASSIGN(settings.encoder, arguments.encoder(methodOptions, settings.options));
    if (arguments.has(u"maps"_s)) {
        if (settings.encoder.detail == Detail::Whole || arguments.has(u"features"_s)) {
            return usageError(
                "--maps needs patches, so it cannot go with --detail whole or --features.");
        }
        settings.encoder.detail = Detail::Patches;
    }
    return BatchRun{
        {}, {}, settings, delivery, arguments.has(u"crop"_s), arguments.has(u"bands"_s)};
}

void addFeaturesOption(Arguments& arguments)
{
    arguments.add(
        u"features"_s, u"FILE.npy"_s,
        u"Use these features in place of an encoder's. FILE.csv lists the path of each row's image. May be repeated."_s);
}

Result<QStringList> featureFilesFrom(const Arguments& arguments)
{
    QStringList files = arguments.values(u"features"_s);
    if (files.isEmpty()) {
        return files;
    }
    if (arguments.has(u"model"_s)) {
        return misuse("--model cannot go with --features. %1", kNoModelOfImported);
    }
    for (const QString& option : {u"encoder"_s, u"crop"_s, u"range"_s, u"white"_s, u"bands"_s}) {
        if (arguments.has(option)) {
            return misuse("--%1 has no effect with --features.", option);
        }
    }
    if (arguments.detail() == Detail::Patches) {
        return usageError(
            "Features from a file have no patches, so --detail patches cannot go with --features.");
    }
    TRY_ASSIGN(const Settings settings, arguments.settings());
    for (const OptionSpec& option : encoderOptions()) {
        if (settings.contains(option.name)) {
            return misuse("--set %1 has no effect with --features.",
                          QString::fromStdString(option.name));
        }
    }
    return files;
}

void addDetectionsOption(Arguments& arguments)
{
    arguments.add(
        u"detections"_s, u"FILE.json"_s,
        u"MegaDetector's output for the pool. Its boxes say where the picks show something, and without picks its confidences are the scores."_s);
}

QString detectionsFrom(const Arguments& arguments)
{
    const QString file = arguments.value(u"detections"_s);
    return file.isEmpty() ? file : normalPath(file);
}

void setCommonRunOptions(Arguments& arguments, const QList<std::pair<QString, QString>>& own)
{
    arguments.setCommonOptions(
        own + QList<std::pair<QString, QString>>{
                  {u"--encoder <E>"_s, u"fast, best, or the name of an encoder."_s},
                  {u"--crop <EDGES>"_s, u"Cut off a banner, as in bottom=8%."_s},
                  {u"--group-by <G>"_s, u"What counts as one: auto, folder, day or none."_s},
                  {u"--device <D>"_s, u"auto, cpu or cuda."_s},
                  {u"--out <scores.csv>"_s, u"Write every image's score and prediction."_s},
                  {u"--report <FILE.html>"_s, u"Write a report to hand over."_s},
                  {u"--model <DIR>"_s, u"Write a model that scores new images."_s},
                  {u"--project <FILE>"_s, u"Keep the run in a project for the window."_s},
                  {u"--json"_s, u"Print the result as one JSON object."_s}});
}

} // namespace kindred
