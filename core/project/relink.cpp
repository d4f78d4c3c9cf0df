#include "project/relink.h"

#include "base/errors.h"
#include "base/log.h"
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
    while (!isRootFolder(from) && !isRootFolder(to) && !QFileInfo::exists(fileOf(path))) {
        from = QFileInfo(from).path();
        to = QFileInfo(to).path();
        if ((path == from || isInside(path, from)) &&
            QFileInfo::exists(swapped(fileOf(path), from, to))) {
            return swapped(path, from, to);
        }
    }
    return path;
}

Result<> checkHolds(const Project::Hashes& known, const QString& old, const QString& root)
{
    Items items = known.keys();
    std::ranges::sort(items);
    const qsizetype sought = std::min(kMaxSought, items.size());
    qint64 found = 0;
    qint64 compared = 0;
    qint64 same = 0;
    for (qsizetype i = 0; i < sought; ++i) {
        const ItemId item = items[i * items.size() / sought];
        const QString there = swapped(item.path(), old, root);
        if (!QFileInfo(fileOf(there)).isFile()) {
            continue;
        }
        ++found;
        if (!known[item].isEmpty() && compared < kMaxCompared) {
            ++compared;
            same += readImageFile(there).transform(&ImageFile::hash) == known[item] ? 1 : 0;
        }
    }
    if (sought > 0 && found == 0) {
        return fail("%1 holds none of the images that the project knows, such as %2. Choose the "
                    "folder that takes the place of %3.",
                    root, pathWithin(items.first(), old), old);
    }
    if (2 * same < compared) {
        return fail("%1 holds other pictures under the same names: %2 of the %3 that were compared "
                    "differ. The labels would not fit them, so nothing was changed.",
                    root, countText(compared - same), countText(compared));
    }
    return {};
}

/// The folder that held the project when it was last opened with all its folders there.
constexpr auto kLocationSetting = "location"_L1;

QString locationOf(const Project& project)
{
    return QFileInfo(project.path()).canonicalPath();
}

QStringList missingFolders(const Project& project)
{
    QStringList roots = project.folders().value_or(QStringList());
    roots.removeIf([](const QString& root) { return QFileInfo::exists(root); });
    return roots;
}

/// Where a missing folder is if it has moved along with the project. Empty if there is no such
/// place.
QString placeBeside(const Project& project, const QString& root)
{
    const QString before = QString::fromUtf8(project.setting(kLocationSetting).value_or(""));
    const QString place =
        QDir::cleanPath(joinPath(locationOf(project), QDir(before).relativeFilePath(root)));
    return !before.isEmpty() && QFileInfo(place).isDir() ? place : QString();
}

} // namespace

bool hasMovedWithItsFolders(const Project& project)
{
    return std::ranges::any_of(missingFolders(project), [&](const QString& root) {
        return !placeBeside(project, root).isEmpty();
    });
}

void followOwnMove(Project& project)
{
    for (const QString& root : missingFolders(project)) {
        // Relinking an earlier folder may have taken this one along.
        if (const QString place = placeBeside(project, root);
            !place.isEmpty() && missingFolders(project).contains(root)) {
            const auto followed = relink(project, root, place);
            qCInfo(logProject) << "Relinking" << root << "to" << place << "gave"
                               << (followed ? u"success"_s : messageOf(followed.error()));
        }
    }
    const QByteArray here = locationOf(project).toUtf8();
    // A project that was copied along with a folder may have to follow it once the original has
    // gone.
    const auto isSettled = [&](const QString& root) {
        const QString place = placeBeside(project, root);
        return QFileInfo::exists(root) && (place.isEmpty() || place == root);
    };
    if (project.setting(kLocationSetting) != here &&
        std::ranges::all_of(project.folders().value_or(QStringList()), isSettled)) {
        // A project on a full disk opens all the same.
        std::ignore = project.setSetting(kLocationSetting, here);
    }
}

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
