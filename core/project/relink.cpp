#include "project/relink.h"

#include "base/errors.h"
#include "base/words.h"
#include "dataset/decoding/decoder.h"
#include "dataset/filehashes.h"
#include "platform/paths.h"

#include <QDir>
#include <QFileInfo>
#include <Qt>

using namespace Qt::StringLiterals;

namespace kindred {
namespace {

constexpr qsizetype kMaxSought = 500;
constexpr qint64 kMaxCompared = 12;

QString swapped(const QString& path, const QString& from, const QString& to)
{
    return path == from ? to : joinPath(to, pathWithin(path, from));
}

QString newPlaceOf(const QString& path, QString from, QString to)
{
    if (path == from || isInside(path, from)) {
        // A folder may have moved into a subfolder of its own, which the project knows already.
        return isInside(to, from) && (path == to || isInside(path, to)) ? path
                                                                        : swapped(path, from, to);
    }
    while (from != u'/' && to != u'/' && !QFileInfo::exists(path)) {
        from = QFileInfo(from).path();
        to = QFileInfo(to).path();
        if ((path == from || isInside(path, from)) && QFileInfo::exists(swapped(path, from, to))) {
            return swapped(path, from, to);
        }
    }
    return path;
}

Result<> checkHolds(const Project::Hashes& known, const QString& old, const QString& root)
{
    QStringList paths = known.keys();
    paths.sort();
    const qsizetype sought = std::min(kMaxSought, paths.size());
    qint64 found = 0;
    qint64 compared = 0;
    qint64 same = 0;
    for (qsizetype i = 0; i < sought; ++i) {
        const QString& path = paths[i * paths.size() / sought];
        const QString there = swapped(path, old, root);
        if (!QFileInfo(there).isFile()) {
            continue;
        }
        ++found;
        if (!known[path].isEmpty() && compared < kMaxCompared) {
            ++compared;
            same += readImageFile(there).transform(contentHash).value_or("") == known[path] ? 1 : 0;
        }
    }
    if (sought > 0 && found == 0) {
        return fail("%1 holds none of the images that the project knows, such as %2. Choose the "
                    "folder that takes the place of %3.",
                    root, pathWithin(paths.first(), old), old);
    }
    if (2 * same < compared) {
        return fail("%1 holds other pictures under the same names: %2 of the %3 that were compared "
                    "differ. The labels would not fit them, so nothing was changed.",
                    root, countText(compared - same), countText(compared));
    }
    return {};
}

} // namespace

Result<> relink(Project& project, const QString& old, const QString& folder)
{
    const QString root = normalPath(folder);
    if (!QFileInfo(root).isDir()) {
        return fail("The folder %1 does not exist.", folder);
    }
    TRY_ASSIGN(const Project::Hashes& known, project.someImagesIn(old));
    TRY(checkHolds(known, old, root));
    return project.relocate([&](const QString& path) { return newPlaceOf(path, old, root); });
}

Result<QString> folderToRelink(const Project& project, const QString& named, const QString& folder)
{
    TRY_ASSIGN(const QStringList& roots, project.folders());
    QStringList fitting = roots;
    const auto narrow = [&](const auto& fits) {
        if (fitting.size() > 1 && std::ranges::any_of(fitting, fits)) {
            fitting.removeIf(std::not_fn(fits));
        }
    };
    if (!named.isEmpty()) {
        fitting.removeIf([&](const QString& root) {
            return root != normalPath(QDir::cleanPath(named)) && QDir(root).dirName() != named;
        });
    }
    narrow([](const QString& root) { return QDir(root).isEmpty(); });
    narrow([&](const QString& root) {
        return QDir(root).dirName() == QDir(normalPath(folder)).dirName();
    });
    if (fitting.size() != 1) {
        return misuse("Say with --from which of the project's folders has moved: %1.",
                      roots.isEmpty() ? u"it has none"_s : roots.join(u", "_s));
    }
    return fitting.first();
}

} // namespace kindred
