#include "dataset/containers/stacks.h"

#include "base/errors.h"
#include "base/words.h"
#include "dataset/decoding/blankness.h"

#include <QFile>

#include <tiffio.h>

using namespace Qt::StringLiterals;

namespace kindred {
namespace {

constexpr qsizetype kMaxPages = 50'000;

int ignoreMessage(TIFF*, void*, const char*, const char*, va_list)
{
    return 1;
}

/// The first `most` pages. A directory that cannot be read ends them with an entry that points
/// nowhere, so that the damage has a row.
QList<Container::Entry> pagesOf(const QString& file, qsizetype most)
{
    const std::unique_ptr<TIFFOpenOptions, decltype(&TIFFOpenOptionsFree)> options(
        TIFFOpenOptionsAlloc(), TIFFOpenOptionsFree);
    TIFFOpenOptionsSetErrorHandlerExtR(options.get(), ignoreMessage, nullptr);
    TIFFOpenOptionsSetWarningHandlerExtR(options.get(), ignoreMessage, nullptr);
    // The letters ask for no mapping, and for no table of strips.
    const std::unique_ptr<TIFF, decltype(&TIFFClose)> tiff(
        TIFFOpenExt(QFile::encodeName(file).constData(), "rmO", options.get()), TIFFClose);
    const auto field = [&](std::uint32_t tag) {
        std::uint32_t value = 0;
        TIFFGetField(tiff.get(), tag, &value);
        return value;
    };
    QList<Container::Entry> pages;
    std::pair<std::uint32_t, std::uint32_t> firstSize;
    for (bool more = tiff != nullptr; more && pages.size() < most;) {
        const std::pair size(field(TIFFTAG_IMAGEWIDTH), field(TIFFTAG_IMAGELENGTH));
        firstSize = pages.isEmpty() ? size : firstSize;
        if (size == firstSize &&
            (field(TIFFTAG_SUBFILETYPE) & (FILETYPE_REDUCEDIMAGE | FILETYPE_MASK)) == 0) {
            pages << Container::Entry{pages.size() + 1,
                                      static_cast<qint64>(TIFFCurrentDirOffset(tiff.get()))};
        }
        more = TIFFLastDirectory(tiff.get()) == 0;
        if (more && TIFFReadDirectory(tiff.get()) == 0) {
            return pages.size() > 1 ? pages << Container::Entry{pages.size() + 1} : pages;
        }
    }
    return pages;
}

} // namespace

bool hasSeveralPages(const QString& file)
{
    return pagesOf(file, 2).size() > 1;
}

Result<Container> listPages(const QString& file, const std::stop_token& stop)
{
    Container stack{pagesOf(file, kMaxPages + 1)};
    if (stack.entries.size() > kMaxPages) {
        return Container{.problem =
                             u"it has more than the limit of %1 pages"_s.arg(countText(kMaxPages))};
    }
    for (Container::Entry& page : stack.entries) {
        if (stop.stop_requested()) {
            return stopped();
        }
        const auto mapped = mapPage(file, page);
        page.blank = mapped && isBlank(mapped->bytes);
    }
    if (std::ranges::all_of(stack.entries, &Container::Entry::blank)) {
        for (Container::Entry& page : stack.entries) {
            page.blank = false;
        }
    }
    return stack;
}

Result<MappedPage> mapPage(const QString& file, const Container::Entry& page)
{
    constexpr qint64 kHeaderBytes = 16;
    const auto open = std::make_shared<QFile>(file);
    const qint64 size = open->open(QIODevice::ReadOnly) ? open->size() : 0;
    if (page.offset < kHeaderBytes / 2 || page.offset > size - kHeaderBytes) {
        return failure("the stack is cut short or damaged from this page on");
    }
    uchar* bytes = open->map(0, size, QFile::MapPrivateOption);
    if (bytes == nullptr) {
        return fail("%1", open->errorString());
    }
    // In this process's own copy, the header comes to point at the page, and the page at no other.
    const bool littleEndian = bytes[0] == 'I';
    const bool big = bytes[littleEndian ? 2 : 3] == TIFF_VERSION_BIG;
    const auto placeOfByte = [=](qint64 start, int width, int byte) {
        return start + (littleEndian ? byte : width - 1 - byte);
    };
    const int offsetWidth = big ? 8 : 4;
    const int countWidth = big ? 8 : 2;
    for (int byte = 0; byte < offsetWidth; ++byte) {
        bytes[placeOfByte(offsetWidth, offsetWidth, byte)] =
            static_cast<uchar>(page.offset >> (8 * byte));
    }
    const qint64 tags = bytes[placeOfByte(page.offset, countWidth, 0)] +
                        256 * bytes[placeOfByte(page.offset, countWidth, 1)];
    if (const qint64 link = page.offset + countWidth + tags * (4 + 2 * offsetWidth);
        link + offsetWidth <= size) {
        std::fill_n(bytes + link, offsetWidth, 0);
    }
    return MappedPage{QByteArray::fromRawData(reinterpret_cast<const char*>(bytes), size), open};
}

} // namespace kindred
