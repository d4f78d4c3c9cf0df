#include "dataset/lists/jsonfile.h"

#include "base/words.h"
#include "platform/files.h"

#include <QJsonDocument>
#include <QTextStream>

namespace kindred {

Result<QJsonObject> readJsonFile(const QString& file)
{
    constexpr qint64 kMaxBytes = 256 << 20;
    const auto bytes = readFile(file, kMaxBytes);
    if (!bytes) {
        return fail("Cannot read %1: %2.", file, messageOf(bytes.error()));
    }
    QJsonParseError error;
    QJsonObject json =
        QJsonDocument::fromJson(QTextStream(*bytes).readAll().toUtf8(), &error).object();
    if (error.error != QJsonParseError::NoError) {
        return fail("%1 is not JSON: %2, at byte %3.", file, error.errorString(),
                    countText(error.offset));
    }
    return json;
}

} // namespace kindred
