#include "dataset/truth.h"

#include "platform/paths.h"

#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>
#include <Qt>

using namespace Qt::StringLiterals;

namespace kindred {

Result<ImageList> TruthSource::read(const Items& images, const QStringList& roots) const
{
    if (file.isEmpty()) {
        return ImageList{folders.isEmpty() ? Labels() : truthFromFolders(images, folders), {}};
    }
    return readImageList(file, roots, ListUse::Truth);
}

QByteArray TruthSource::encode() const
{
    const QJsonObject json{{u"file"_s, file}, {u"folders"_s, QJsonArray::fromStringList(folders)}};
    return QJsonDocument(json).toJson(QJsonDocument::Compact);
}

TruthSource TruthSource::decode(const QByteArray& json)
{
    const QJsonDocument document = QJsonDocument::fromJson(json);
    return {document["file"_L1].toString(), document["folders"_L1].toVariant().toStringList()};
}

Labels truthFromFolders(const Items& images, const QStringList& positiveFolders)
{
    Labels truth;
    for (const ItemId image : images) {
        truth.insert(image,
                     isInsideAny(image, positiveFolders) ? Label::Positive : Label::Negative);
    }
    return truth;
}

} // namespace kindred
