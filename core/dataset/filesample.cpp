#include "dataset/filesample.h"

#include <ranges>

namespace kindred {
namespace {

constexpr std::size_t kMaxOfOneEnding = 1000;

} // namespace

FileSample::FileSample(const Items& items)
{
    for (const ItemId item : items) {
        add(item.path());
    }
}

void FileSample::add(const QString& path)
{
    ++m_total;
    const QStringView name = fileNameOf(path);
    const QStringView file = Fragment::of(name).file;
    const QStringView ending =
        file.right(5).contains(u'.') ? file.sliced(file.lastIndexOf(u'.')) : QStringView();
    auto drawn = m_byEnding.find(ending);
    if (drawn == m_byEnding.end()) {
        drawn = m_byEnding.emplace(ending.toString(), Drawn()).first;
    }
    // Cameras reuse names, so the folder's name joins in. Qt's own hash differs between CPUs.
    const qsizetype folder = path.lastIndexOf(kSeparator, -name.size() - 2) + 1;
    const std::size_t lot = std::hash<std::u16string_view>()(QStringView(path).sliced(folder));
    Drawn& files = drawn->second;
    if (files.size() < kMaxOfOneEnding || lot < files.rbegin()->first) {
        files.emplace(lot, path);
    }
    if (files.size() > kMaxOfOneEnding) {
        files.erase(std::prev(files.end()));
    }
}

QStringList FileSample::paths() const
{
    QStringList paths;
    // The endings take turns, so that the first files hold some of each.
    std::multimap<std::size_t, QString> byTurn;
    for (const Drawn& files : m_byEnding | std::views::values) {
        std::size_t turn = 0;
        for (const QString& path : files | std::views::values) {
            byTurn.emplace(turn++, path);
        }
    }
    std::ranges::copy(byTurn | std::views::values, std::back_inserter(paths));
    return paths;
}

} // namespace kindred
