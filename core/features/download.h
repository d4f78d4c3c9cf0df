#pragma once

#include "base/job.h"
#include "compute/result.h"

#include <QUrl>

#include <optional>

namespace kindred {

struct Download {
    QUrl url;
    /// The file to make. It appears only when whole.
    QString target;
    /// In hex. If empty, the checksum that the server names is used, where it names one.
    QByteArray sha256;
    /// Sent only to `url`'s own host.
    QByteArray token;
    /// Names the file in progress reports.
    QString title;
};

/// Fetches a file, following redirects and going on from whatever an earlier try left in
/// `target`.part. Blocks. Returns the file's SHA-256 in hex, or nothing if the server has no such
/// file.
Result<std::optional<QByteArray>> download(const Download& request, const Job& job);

/// The SHA-256 of a file of any size, in hex.
Result<QByteArray> sha256Of(const QString& path, const Job& job);

} // namespace kindred
