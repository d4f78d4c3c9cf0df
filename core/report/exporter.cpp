#include "report/exporter.h"

#include "base/errors.h"
#include "base/words.h"
#include "compute/drift/oddness.h"
#include "dataset/lists/coco.h"
#include "pipeline/runassets.h"
#include "platform/files.h"
#include "platform/paths.h"
#include "report/exportfolder.h"
#include "report/featurefile.h"
#include "report/heatpicture.h"
#include "report/imageexport.h"
#include "report/labelfile.h"
#include "report/megadetector.h"
#include "report/modelcard.h"
#include "report/reporting.h"
#include "report/reportsummary.h"
#include "report/scorefile.h"
#include "report/sidecars.h"
#include "results/measures.h"
#include "results/predictions.h"
#include "results/wording.h"

#include <QSet>
#include <Qt>

using namespace Qt::StringLiterals;

namespace kindred {
namespace {

Result<> exportFeatures(const QString& file, const Findings& findings,
                        const QList<ChosenImage>& chosen, const Job& job)
{
    QList<RunImage> images;
    for (const ChosenImage& image : chosen) {
        images << RunImage{image.item, image.hash};
    }
    std::ranges::sort(images, {}, &RunImage::item);
    return withFeaturesOf(findings.run, images, job,
                          [&](const Features& features, const FeatureSource& source) {
                              return writeFeatures(file, features, itemsOf(images), findings.root(),
                                                   [&] { return source.checkIntact(); });
                          });
}

Result<> exportModel(const QString& folder, const Findings& findings, const QString& note,
                     const Job& job)
{
    TRY_ASSIGN(const SavedModel& model, savedModelOf(findings.run, job));
    TRY(writeModel(folder, model, job));
    return writeFile(joinPath(folder, u"README.md"_s), modelCard(model, summaryOf(findings, note)));
}

/// `path` is the file to write, an empty folder to fill, or the naming of sidecars.
Result<qsizetype> write(Output output, const QString& path, const Findings& findings,
                        const ExportRequest& request, const QList<Figure>& figures, const Job& job)
{
    const Run& run = findings.run;
    const auto usual = kindOf(output).images;
    const auto chosen =
        usual ? chooseImages(findings, request.images.value_or(*usual), request.selection)
              : QList<ChosenImage>();
    const auto counted = [](qsizetype count, const Result<>& written) {
        return written.transform([count] { return count; });
    };
    switch (output) {
    case Output::Scores:
        return counted(run.images.size(), writeScores(path, findings));
    case Output::LabelList:
        return run.taskId == TaskId::Sort
                   ? writeClassLabels(path, findings.sortLabels, findings.roots)
                   : writeLabels(path, findings.marks, findings.roots);
    case Output::Paths:
        return counted(chosen.size(), writePathList(path, chosen));
    case Output::Features:
        return counted(chosen.size(), exportFeatures(path, findings, chosen, job));
    case Output::Copies:
    case Output::Links:
        return counted(chosen.size(),
                       placeImages(path, chosen,
                                   output == Output::Links ? Placing::Link : Placing::Copy,
                                   request.keepsFolders ? findings.root() : QString(), job));
    case Output::FiftyOne:
        return counted(chosen.size(), writeFiftyOne(path, findings, chosen, job));
    case Output::Plots:
        return counted(figures.size(), writeFigures(path, figures));
    case Output::Report:
        return counted(
            1, writeReport(path, withHeatMaps(reportOf(findings, figures, request.note), run, job),
                           job));
    case Output::Maps:
        return writeHeatMaps(path, run, chosen, job);
    case Output::Boxes:
        return writeBoxes(path,
                          run.taskId == TaskId::Sort
                              ? findings.sortLabels.classes
                              : QList<ClassLabels>{{run.taskId, kWantedCategory, findings.marks}},
                          findings.roots);
    case Output::MegaDetector:
        return counted(chosen.size(), writeMegaDetector(path, findings, chosen, job));
    case Output::Events:
        return writeEvents(path, findings);
    case Output::Sidecars:
        return writeSidecars(path, findings, chosen, job);
    case Output::ModelFolder:
        break;
    }
    return counted(1, exportModel(path, findings, request.note, job));
}

/// The images of an earlier export may since have become examples.
Result<> checkNotInUse(const QString& target, const Findings& findings)
{
    const QString folder = normalPath(target);
    for (const ItemId item : itemsOf(findings.run.picks) + findings.labeled) {
        if (isInside(item, folder)) {
            return fail("%1 holds %2, which is one of your examples. Name another folder.", target,
                        pathWithin(item, folder));
        }
    }
    return {};
}

} // namespace

Result<Exported> exportFindings(const Findings& findings, const ExportRequest& request,
                                const DrawFigures& draw, const Job& job)
{
    if (findings.run.images.isEmpty() && request.needsRun()) {
        return fail("%1", QString(kNothingToExport));
    }
    const QList<Figure> figures = request.needsPlots() ? draw(findings) : QList<Figure>();
    Exported exported;
    QStringList problems;
    for (const auto& [output, target] : request.targets.asKeyValueRange()) {
        const auto fill = [&](const QString& path) -> Result<> {
            TRY_ASSIGN(exported[output], write(output, path, findings, request, figures, job));
            return kindOf(output).isFolder() && job.stop.stop_requested() ? stopped() : Result<>();
        };
        const auto fillFolder = [&]() -> Result<> {
            TRY(checkNotInUse(target, findings));
            return replaceFolder(target, kindOf(output).key, fill);
        };
        const Result<> written = kindOf(output).isFolder() ? fillFolder() : fill(target);
        if (!written && written.error().kind == Error::Kind::Stopped) {
            return stopped();
        }
        if (!written) {
            problems << messageOf(written.error());
        }
    }
    return problems.isEmpty() ? Result<Exported>(exported) : fail("%1", problems.join(u'\n'));
}

QStringList disclosuresOf(const QList<Output>& outputs, const Run& run)
{
    QStringList sentences;
    if (outputs.contains(Output::Report)) {
        sentences
            << u"The report holds small copies of some images, with the names of files and of their folders."_s;
    }
    if (outputs.contains(Output::ModelFolder) && run.isDrift()) {
        sentences
            << u"The model holds features of up to %1 reference images, and a short fingerprint of each. Share it as you would share the images."_s
                   .arg(countText(kMaxReference));
    } else if (outputs.contains(Output::ModelFolder) && !run.settings.encoder.trainsNetwork()) {
        sentences
            << u"The model holds features of some training images, or means of them. Share it as you would share the images."_s;
    }
    return sentences;
}

QString describeExport(Output output, qsizetype count, const QString& target)
{
    const OutputKind& kind = kindOf(output);
    if (output == Output::Sidecars) {
        return u"Wrote keywords for %1 into sidecars beside them."_s.arg(
            countText(count, kind.unit));
    }
    return u"Wrote %1%2."_s.arg(
        target, kind.unit.isEmpty() ? QString() : u", with "_s + countText(count, kind.unit));
}

} // namespace kindred
