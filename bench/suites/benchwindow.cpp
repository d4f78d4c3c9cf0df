#include "bench/benchmarks.h"

#include "base/errors.h"
#include "bench/benchwindow.h"
#include "bench/driving.h"
#include "ui/gallery/galleryview.h"
#include "ui/map/mapview.h"

#include <QApplication>

#include <random>

using namespace Qt::StringLiterals;

namespace kindred {
namespace {

constexpr int kKeys = 600;
constexpr std::chrono::milliseconds kKeyInterval(125);
constexpr qsizetype kMapPoints = 100'000;

struct Timings {
    Milliseconds keys;
    /// From each label to the first ranking on screen that has learned from it.
    Milliseconds retrains;
};

/// Works down the suggestions at a steady pace. A key's time starts when it is due, so it includes
/// any wait for the window.
Timings labelCats(Workspace& workspace, GalleryView& gallery)
{
    Timings timings;
    PaintWatch paint(*gallery.viewport());
    QHash<ItemId, Clock::time_point> unlearned;
    const auto collect = [&] {
        unlearned.removeIf([&](decltype(unlearned)::iterator label) {
            const bool learned = workspace.session().runs().shown()->marks.contains(label.key());
            if (learned) {
                timings.retrains.push_back(since(label.value()));
            }
            return learned;
        });
    };
    press(gallery, Qt::Key_3, Qt::ControlModifier);
    Clock::time_point due = Clock::now();
    for (int i = 0; i < kKeys; ++i) {
        due += kKeyInterval;
        runUntil([&] {
            collect();
            return Clock::now() >= due;
        });
        const ItemId item = gallery.images().items()[gallery.currentIndex().row()];
        if (i % 5 == 4) {
            press(gallery, i % 10 == 4 ? Qt::Key_Right : Qt::Key_Down);
        } else {
            press(gallery, item.path().contains("/cat/"_L1) ? Qt::Key_P : Qt::Key_X);
            unlearned.insert(item, due);
        }
        paint.wait();
        timings.keys.push_back(since(due));
    }
    runUntil([&] {
        collect();
        return !workspace.busy();
    });
    return timings;
}

/// Pans and zooms the pool's map, whose points are repeated with some jitter up to `kMapPoints`.
Milliseconds moveMap(const Workspace& workspace, const QPalette& palette)
{
    Matrix places = workspace.project().explorer().map();
    MapColors colors = mapColors(ColorBy::Score, workspace.session(), palette);
    std::mt19937 random(places.rows);
    std::normal_distribution<float> jitter(0, 0.003F);
    for (std::int64_t row = 0; places.rows < kMapPoints; ++row) {
        places.append(
            std::array{places.row(row)[0] + jitter(random), places.row(row)[1] + jitter(random)});
        colors.shadeOf.push_back(colors.shadeOf[row]);
    }
    MapView map;
    map.setPlaces(places, {});
    map.setColors(colors);
    map.resize(1000, 700);
    PaintWatch paint(map);
    map.show();
    paint.wait();
    Milliseconds frames;
    for (int i = 0; i < 40; ++i) {
        for (const Qt::Key key :
             {Qt::Key_Plus, Qt::Key_Left, Qt::Key_Up, Qt::Key_Plus, Qt::Key_0}) {
            const auto start = Clock::now();
            press(map, key);
            paint.wait();
            frames.push_back(since(start));
        }
    }
    return frames;
}

/// Opens CIFAR-10 in a new project, with three cats picked.
Result<> prepare(BenchWindow& desk, Detail detail, const Job& job)
{
    TRY(desk.openCifar(detail, job));
    Workspace& workspace = desk.workspace;
    Marks picks;
    for (const QString& path :
         pathsOf(workspace.project().pool().images()).filter(u"/cat/"_s).mid(0, 3)) {
        picks.insert(ItemId::of(path), {Label::Positive});
    }
    TRY(workspace.session().setLabels(picks));
    return desk.settle(job);
}

Result<BenchReport> benchWindow(Detail detail, const Job& job)
{
    BenchWindow desk;
    Workspace& workspace = desk.workspace;
    const MainWindow& window = desk.window;
    if (const auto ready = prepare(desk, detail, job);
        !ready || workspace.session().runs().shown() == nullptr) {
        return ready ? fail("The window has no ranking. %1", desk.problem) : passOn(ready);
    }
    job.report({u"Pressing keys"_s});
    GalleryView& gallery = *window.findChild<GalleryView*>();
    const Timings training = labelCats(workspace, gallery);
    workspace.scheduler().setRetrains(false);
    const Timings idle = labelCats(workspace, gallery);
    const auto start = Clock::now();
    workspace.project().explorer().wantMap();
    runUntil([&] { return !workspace.busy(); });
    const double layout = since(start) / 1000;

    BenchReport report{
        u"The window on %1 CIFAR-10 images (DINOv2 features of block 1), %2 keys at 8 a "
        u"second,\n%3 CPU threads, on the platform \"%4\".\n\n"_s
                .arg(workspace.project().pool().imageCount())
                .arg(kKeys)
                .arg(computeThreads())
                .arg(QApplication::platformName()) +
            kTimesHeading,
        {{u"images"_s, workspace.project().pool().imageCount()},
         {u"map_layout_seconds"_s, layout}}};
    addTimes(u"key_training"_s, u"key to screen, while retraining"_s, training.keys, report);
    addTimes(u"key_idle"_s, u"key to screen, no retraining"_s, idle.keys, report);
    addTimes(u"retrain"_s, u"label to new ranking"_s, training.retrains, report);
    addTimes(u"map_frame"_s, u"map frame, 100,000 points"_s, moveMap(workspace, window.palette()),
             report);
    report.text += u"\n\nThe pool's map took %1 s to lay out."_s.arg(layout, 0, 'f', 1);
    return report;
}

} // namespace

Result<BenchReport> benchSessionWindow(const Job& job)
{
    return benchWindow(Detail::Auto, job);
}

Result<BenchReport> benchPatchWindow(const Job& job)
{
    return benchWindow(Detail::Patches, job);
}

} // namespace kindred
