#pragma once

#include "dataset/containers/container.h"

class QFile;

namespace kindred {

/// Whether a TIFF has several pictures of its first one's size. Overviews and masks do not count.
bool hasSeveralPages(const QString& file);

/// Reads each of those, to tell which are blank. If all are, none counts as blank.
Result<Container> listPages(const QString& file, const std::stop_token& stop);

/// A TIFF that has one page of the stack as its only picture.
struct MappedPage {
    /// They point into `file`, so only what is decoded is ever read.
    QByteArray bytes;
    std::shared_ptr<const QFile> file;
};

Result<MappedPage> mapPage(const QString& file, const Container::Entry& page);

} // namespace kindred
