#include "bench/imagesets.h"

#include "base/errors.h"
#include "base/locations.h"

#include <QDir>
#include <QProcess>
#include <QTemporaryDir>

using namespace Qt::StringLiterals;

namespace kindred {

Result<QString> imageSet(const QString& name)
{
    const QDir data(qEnvironmentVariable("KINDRED_TEST_DATA", u"../shared/data"_s));
    if (data.exists(name)) {
        return normalPath(data.filePath(name));
    }
    const QString archive = data.absoluteFilePath(name + u".tar.xz"_s);
    if (!QFile::exists(archive)) {
        return fail("The image set \"%1\" is missing: set KINDRED_TEST_DATA to a folder that holds "
                    "%1/ or %1.tar.xz.",
                    name);
    }
    QDir sets(cacheFolder() + u"/image-sets"_s);
    if (!sets.exists(name) && sets.mkpath(u"."_s)) {
        const QTemporaryDir partial(sets.filePath(u"unpacking"_s));
        if (partial.isValid() &&
            QProcess::execute(u"tar"_s, {u"xf"_s, archive, u"-C"_s, partial.path()}) == 0) {
            sets.rename(partial.filePath(name), name);
        }
    }
    if (!sets.exists(name)) {
        return fail("tar could not unpack %1 into %2.", archive, sets.path());
    }
    return normalPath(sets.filePath(name));
}

} // namespace kindred
