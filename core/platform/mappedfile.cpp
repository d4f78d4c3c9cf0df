#include "platform/mappedfile.h"

#include <sys/mman.h>

namespace kindred {

MappedFile::MappedFile(const QString& path, qsizetype size) : m_size(size)
{
    if (QFile file(path); file.open(QIODevice::ReadOnly)) {
        m_stamp = FileStamp::of(file);
        void* start = mmap(nullptr, size, PROT_READ, MAP_SHARED, file.handle(), 0);
        m_start = start == MAP_FAILED ? nullptr : start;
    }
}

MappedFile::~MappedFile()
{
    if (m_start != nullptr) {
        munmap(m_start, m_size);
    }
}

} // namespace kindred
