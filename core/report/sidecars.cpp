#include "report/sidecars.h"

#include "base/words.h"
#include "compute/try.h"
#include "platform/files.h"
#include "report/xmp.h"

#include <QFileInfo>

using namespace Qt::StringLiterals;

namespace kindred {
namespace {

constexpr qint64 kMaxSidecarBytes = 16 << 20;

QString sidecarOf(ItemId item, const QString& naming)
{
    const QFileInfo image(item.file());
    const QString stem =
        naming == kDigikamNaming ? item.file() : joinPath(image.path(), image.completeBaseName());
    return stem + (!QFileInfo::exists(stem + u".xmp"_s) && QFileInfo::exists(stem + u".XMP"_s)
                       ? u".XMP"_s
                       : u".xmp"_s);
}

Result<> updateSidecar(const QString& path, const QStringList& keywords, const QStringList& wanted)
{
    const bool exists = QFileInfo::exists(path);
    if (!exists && wanted.isEmpty()) {
        return {};
    }
    const auto old = exists ? readFile(path, kMaxSidecarBytes) : QByteArray();
    const auto packet = old ? withKeywords(*old, keywords, wanted) : old;
    if (!packet) {
        // One that needs no keyword is none of this export's business.
        return wanted.isEmpty()
                   ? Result<>()
                   : fail("%1 was left as it is, since %2.", path, messageOf(packet.error()));
    }
    return *packet == *old ? Result<>() : writeFile(path, *packet);
}

} // namespace

Result<qsizetype> writeSidecars(const QString& naming, const Findings& findings,
                                const QList<ChosenImage>& images, const Job& job)
{
    QStringList keywords = predictionNames(findings).sliced(1);
    std::ranges::transform(keywords, keywords.begin(),
                           std::bind_front(keywordFor, std::cref(findings)));
    // Under Lightroom's naming, a.jpg and a.png share a sidecar. So do all frames of a clip.
    QMap<QString, QStringList> wantedIn;
    for (const ChosenImage& image : images) {
        if (!image.predictions.isEmpty() && QFileInfo::exists(image.item.file())) {
            QStringList& wanted = wantedIn[sidecarOf(image.item, naming)];
            for (const auto& prediction :
                 image.positive ? image.predictions : decltype(image.predictions)()) {
                wanted << keywordFor(findings, prediction.name);
            }
        }
    }
    QStringList problems;
    qint64 done = 0;
    for (const auto& [path, wanted] : wantedIn.asKeyValueRange()) {
        if (job.stop.stop_requested()) {
            return fail("The export was stopped after %1 of %2.", countText(done),
                        countText(wantedIn.size(), u"image"_s));
        }
        job.report({u"Writing sidecars"_s, done++, wantedIn.size(), Progress::Unit::Images});
        if (const Result<> written = updateSidecar(path, keywords, wanted); !written) {
            problems << messageOf(written.error());
        }
    }
    if (!problems.isEmpty()) {
        return fail("%1 could not be written, and the others were. %2",
                    countText(problems.size(), u"sidecar"_s), problems.mid(0, 3).join(u' '));
    }
    return std::ranges::count_if(images, &ChosenImage::positive);
}

} // namespace kindred
