#pragma once

#include "compute/result.h"

#include <QString>

namespace kindred {

/// A lock among processes that ends with its holder, however that ends. QLockFile's stays for good
/// if it is killed before it has written its name, or ran on another host.
class FileLock {
public:
    explicit FileLock(QString path) : m_path(std::move(path)) {}
    FileLock(const FileLock&) = delete;
    FileLock& operator=(const FileLock&) = delete;
    ~FileLock();

    /// False while another has it. The error names the file that could not be made.
    Result<bool> tryToTake();

private:
    QString m_path;
    int m_handle = -1;
};

} // namespace kindred
