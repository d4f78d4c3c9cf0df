#include "pipeline/labelimport.h"

#include "base/errors.h"
#include "base/translation.h"
#include "base/words.h"
#include "dataset/decoding/decoder.h"
#include "dataset/lists/coco.h"
#include "dataset/lists/imagelist.h"
#include "dataset/lists/jsonfile.h"
#include "dataset/scanner.h"
#include "platform/paths.h"
#include "project/classlists.h"

#include <Qt>

using namespace Qt::StringLiterals;

namespace kindred {
namespace {

Result<ImportedLabels> readLabelSource(const LabelSource& source, const QStringList& roots,
                                       const Job& job)
{
    if (!source.file.isEmpty()) {
        TRY_ASSIGN(const ImageList list, isCocoFile(source.file)
                                             ? readCoco(source.file, roots, source.category)
                                             : readImageList(source.file, roots, ListUse::Picks));
        return ImportedLabels{list.marks(), {list.warning}};
    }
    ImportedLabels all;
    for (const auto& [folder, label] : source.folders.asKeyValueRange()) {
        const auto scan = scanFolder(normalPath(folder), job);
        if (job.stop.stop_requested()) {
            return stopped();
        }
        all.warnings << (scan ? scan->passedOver.warning() : messageOf(scan.error()));
        for (const ItemId image : scan.value_or(Scan()).images) {
            all.marks.insert(image, {label, Origin::Import});
        }
    }
    return all;
}

Items copiesOf(const ItemId item, const Catalog* catalog)
{
    return catalog == nullptr ? Items()
                              : catalog->itemsWith(readImageFile(item.path())
                                                       .transform(&ImageFile::hash)
                                                       .value_or(ContentHash()));
}

} // namespace

Result<ImportedLabels> importLabels(const LabelSource& source, const QStringList& roots,
                                    const Catalog* catalog, const Job& job)
{
    if (isCocoFile(source.file) &&
        (source.ofSort ||
         isMegaDetectorOutput(readJsonFile(source.file).value_or(QJsonObject())))) {
        TRY_ASSIGN(const Detections read, readDetections(source.file, roots));
        return ImportedLabels{{}, {read.warning}, std::make_shared<Detections>(read)};
    }
    if (source.ofSort) {
        TRY_ASSIGN(const ClassList list, readClassLists({source.file}, roots, source.classes, job));
        return ImportedLabels{{}, list.warnings, {}, list.labels};
    }
    TRY_ASSIGN(const auto given, readLabelSource(source, roots, job));
    ImportedLabels imported{{}, given.warnings};
    qint64 unused = 0;
    for (const auto& [item, mark] : given.marks.asKeyValueRange()) {
        if (job.stop.stop_requested()) {
            return stopped();
        }
        job.report({kindred::tr("Importing labels"), imported.marks.size(), given.marks.size()});
        Items targets = isInsideAny(item, roots) ? Items{item} : copiesOf(item, catalog);
        if (targets.isEmpty()) {
            targets << item;
            unused += mark.label == Label::Negative ? 1 : 0;
        }
        for (const ItemId target : std::as_const(targets)) {
            if (imported.marks.value(target, mark).label != mark.label) {
                return fail("Nothing was imported: %1 and a copy of it have opposite labels.",
                            target.path());
            }
            imported.marks.insert(target, mark);
        }
    }
    if (unused > 0) {
        imported.warnings << kindred::tr("Outside the pool and labelled 0: %1. Runs learn from "
                                         "such a label only once its folder is added.")
                                 .arg(countText(unused, u"image"_s));
    }
    imported.warnings.removeAll(QString());
    return imported;
}

} // namespace kindred
