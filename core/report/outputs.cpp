#include "report/outputs.h"

#include "base/errors.h"
#include "base/translation.h"
#include "dataset/scanner.h"
#include "features/npy.h"
#include "platform/files.h"
#include "platform/paths.h"
#include "report/exportfolder.h"
#include "report/featurefile.h"
#include "report/sidecars.h"

#include <QDir>
#include <QFileInfo>
#include <Qt>

using namespace Qt::StringLiterals;

namespace kindred {
namespace {

bool covers(const QString& folder, const QString& path)
{
    return path == folder || isInside(path, folder);
}

Result<> checkFolder(const OutputKind& kind, const QString& target, const QStringList& pools)
{
    for (const QString& pool : kind.output == Output::ModelFolder ? QStringList() : pools) {
        if (covers(pool, target)) {
            return misuse("%1 lies in the pool, which would take its pictures for new images. "
                          "Choose a folder outside %2.",
                          target, pool);
        }
    }
    return checkExportFolder(target, kind.key);
}

Result<> checkFile(const OutputKind& kind, const QString& target)
{
    const QString ending = QFileInfo(target).suffix().toLower();
    if (QFileInfo::exists(target) &&
        (imageSuffixes().contains(ending) || hasVideoSuffix(target) || ending == "kindred"_L1)) {
        return misuse("The export would overwrite %1. Choose another name.", target);
    }
    return kind.output == Output::Features ? checkFeaturesFile(target) : checkWritable(target);
}

} // namespace

const QList<OutputKind>& outputKinds()
{
    const QString image = u"image"_s;
    static const QList<OutputKind> kinds{
        {Output::Scores, u"out"_s, u"scores"_s, kindred::tr("Scores"), u"scores.csv"_s,
         kindred::tr("Every image's score and prediction, best first."), image},
        {Output::LabelList, u"labels"_s, u"labels"_s, kindred::tr("Labels"), u"labels.csv"_s,
         kindred::tr("Your labels, with where each was made."), u"label"_s},
        {Output::Paths, u"paths"_s, u"paths"_s, kindred::tr("Path list"), u"paths.txt"_s,
         kindred::tr("One absolute path on each line, best first."), image, Which::Predicted},
        {Output::Features, u"features"_s, u"features"_s, kindred::tr("Features"), u"features.npy"_s,
         kindred::tr(
             "The encoder's features for NumPy, with their paths in a CSV file beside them."),
         image, Which::All},
        {Output::Copies, u"copy"_s, u"copies"_s, kindred::tr("Copies of images"), u"copies"_s,
         kindred::tr("A folder of copies, sorted by prediction. Equal names get numbers."), image,
         Which::Predicted},
        {Output::Links, u"link"_s, u"links"_s, kindred::tr("Links to images"), u"links"_s,
         kindred::tr("A folder of symbolic links, sorted by prediction. Equal names get numbers."),
         image, Which::Predicted},
        {Output::FiftyOne, u"fiftyone"_s, u"fiftyone"_s, kindred::tr("FiftyOne dataset"),
         u"fiftyone"_s,
         kindred::tr("A folder with the classes, the boxes and links to the images."), image,
         Which::All},
        {Output::Plots, u"plots"_s, u"plots"_s, kindred::tr("Plots"), u"plots"_s,
         kindred::tr("A folder with each plot as PNG, SVG and CSV."), u"plot"_s},
        {Output::Report, u"report"_s, u"report"_s, kindred::tr("Report"), u"report.html"_s,
         kindred::tr("One HTML file to hand over: the question, the answer, examples and plots.")},
        {Output::ModelFolder, u"model"_s, u"model"_s, kindred::tr("Model"), u"model"_s,
         kindred::tr("A folder that scores new images in Kindred, ONNX runtimes or PyTorch, with a "
                     "model card.")},
        {Output::Maps, u"maps"_s, u"maps"_s, kindred::tr("Heat maps"), u"maps"_s,
         kindred::tr("A folder of pictures that show where in each image the run saw something."),
         image, Which::Predicted},
        {Output::Boxes, u"boxes"_s, u"boxes"_s, kindred::tr("Boxes"), u"boxes.json"_s,
         kindred::tr("The boxes that you have drawn, as COCO JSON."), image},
        {Output::MegaDetector, u"megadetector"_s, u"megadetector"_s,
         kindred::tr("MegaDetector JSON"), u"recognitions.json"_s,
         kindred::tr(
             "Each image's boxes and classes in MegaDetector's format, which Timelapse reads."),
         image, Which::All},
        {Output::Sidecars,
         u"xmp"_s,
         u"sidecars"_s,
         kindred::tr("XMP sidecars"),
         kDigikamNaming,
         kindred::tr("Keywords in a sidecar beside each predicted image, named a.jpg.xmp for "
                     "digikam or a.xmp for lightroom. All else in a sidecar stays."),
         u"image"_s,
         Which::All,
         {kDigikamNaming, kLightroomNaming}},
        {Output::Events, u"events"_s, u"events"_s, kindred::tr("Events"), u"events.csv"_s,
         kindred::tr("A table with a row for each group: its start, its end, its best image and "
                     "its class."),
         u"event"_s}};
    return kinds;
}

const OutputKind& kindOf(Output output)
{
    return outputKinds()[std::to_underlying(output)];
}

Result<> checkTargets(const ExportRequest& request, const QStringList& inputs,
                      const QStringList& pools)
{
    QStringList taken = inputs + pools;
    taken.removeAll(QString());
    std::ranges::transform(taken, taken.begin(), normalPath);
    QStringList folders;
    for (const auto& [output, name] : request.targets.asKeyValueRange()) {
        const OutputKind& kind = kindOf(output);
        if (name.isEmpty()) {
            return misuse("The name for --%1 is empty.", kind.option);
        }
        if (!kind.namings.isEmpty()) {
            if (!kind.namings.contains(name)) {
                return misuse("--%1 takes %2, not \"%3\".", kind.option,
                              kind.namings.join(u" or "_s), name);
            }
            continue;
        }
        const QString target = normalPath(QDir::cleanPath(name));
        for (const QString& path : output == Output::Features
                                       ? QStringList{target, rowListFor(target)}
                                       : QStringList{target}) {
            const auto lost = std::ranges::find_if(taken, [&](const QString& other) {
                return isSameFile(path, other) || isInside(other, path);
            });
            if (lost != taken.end()) {
                return misuse("The export to %1 would overwrite %2. Choose another name.", name,
                              *lost);
            }
            if (isInsideAny(path, folders)) {
                return misuse("%1 lies inside another export's folder, which holds nothing else. "
                              "Choose another name.",
                              name);
            }
            taken << path;
        }
        TRY(kind.isFolder() ? checkFolder(kind, target, pools) : checkFile(kind, name));
        if (kind.isFolder()) {
            folders << target;
        }
    }
    return {};
}

} // namespace kindred
