#include "report/outputs.h"

#include "base/errors.h"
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
        {Output::Scores, u"out"_s, u"scores"_s, u"Scores"_s, u"scores.csv"_s,
         u"Every image's score and prediction, best first."_s, image},
        {Output::LabelList, u"labels"_s, u"labels"_s, u"Labels"_s, u"labels.csv"_s,
         u"Your labels, with where each was made."_s, u"label"_s},
        {Output::Paths, u"paths"_s, u"paths"_s, u"Path list"_s, u"paths.txt"_s,
         u"One absolute path on each line, best first."_s, image, Which::Predicted},
        {Output::Features, u"features"_s, u"features"_s, u"Features"_s, u"features.npy"_s,
         u"The encoder's features for NumPy, with their paths in a CSV file beside them."_s, image,
         Which::All},
        {Output::Copies, u"copy"_s, u"copies"_s, u"Copies of images"_s, u"copies"_s,
         u"A folder of copies, sorted by prediction. Equal names get numbers."_s, image,
         Which::Predicted},
        {Output::Links, u"link"_s, u"links"_s, u"Links to images"_s, u"links"_s,
         u"A folder of symbolic links, sorted by prediction. Equal names get numbers."_s, image,
         Which::Predicted},
        {Output::FiftyOne, u"fiftyone"_s, u"fiftyone"_s, u"FiftyOne dataset"_s, u"fiftyone"_s,
         u"A folder with the classes, the boxes and links to the images."_s, image, Which::All},
        {Output::Plots, u"plots"_s, u"plots"_s, u"Plots"_s, u"plots"_s,
         u"A folder with each plot as PNG, SVG and CSV."_s, u"plot"_s},
        {Output::Report, u"report"_s, u"report"_s, u"Report"_s, u"report.html"_s,
         u"One HTML file to hand over: the question, the answer, examples and plots."_s},
        {Output::ModelFolder, u"model"_s, u"model"_s, u"Model"_s, u"model"_s,
         u"A folder that scores new images in Kindred, ONNX runtimes or PyTorch, with a model card."_s},
        {Output::Maps, u"maps"_s, u"maps"_s, u"Heat maps"_s, u"maps"_s,
         u"A folder of pictures that show where in each image the run saw something."_s, image,
         Which::Predicted},
        {Output::Boxes, u"boxes"_s, u"boxes"_s, u"Boxes"_s, u"boxes.json"_s,
         u"The boxes that you have drawn, as COCO JSON."_s, image},
        {Output::MegaDetector, u"megadetector"_s, u"megadetector"_s, u"MegaDetector JSON"_s,
         u"recognitions.json"_s,
         u"Each image's boxes and classes in MegaDetector's format, which Timelapse reads."_s,
         image, Which::All},
        {Output::Sidecars,
         u"xmp"_s,
         u"sidecars"_s,
         u"XMP sidecars"_s,
         kDigikamNaming,
         u"Keywords in a sidecar beside each predicted image, named a.jpg.xmp for digikam or a.xmp for lightroom. All else in a sidecar stays."_s,
         u"image"_s,
         Which::All,
         {kDigikamNaming, kLightroomNaming}},
        {Output::Events, u"events"_s, u"events"_s, u"Events"_s, u"events.csv"_s,
         u"A table with a row for each group: its start, its end, its best image and its class."_s,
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
