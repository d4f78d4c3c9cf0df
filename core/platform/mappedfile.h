#pragma once

#include "platform/filestamp.h"

namespace kindred {

/// A file in memory, to be read. Unlike QFile's mapping it may reach past the file's end, and then
/// follows the file as it grows.
class MappedFile {
public:
    MappedFile(const QString& path, qsizetype size);
    MappedFile(const MappedFile&) = delete;
    MappedFile& operator=(const MappedFile&) = delete;
    ~MappedFile();

    /// Null if the file could not be mapped.
    const char* data() const { return static_cast<const char*>(m_start); }
    /// The state of the file when it was mapped.
    const FileStamp& stamp() const { return m_stamp; }

private:
    void* m_start = nullptr;
    qsizetype m_size;
    FileStamp m_stamp;
};

} // namespace kindred
