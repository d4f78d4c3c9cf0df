#include "bench/benchmarks.h"

#include "base/errors.h"
#include "bench/benchwindow.h"
#include "bench/driving.h"
#include "ui/gallery/galleryview.h"

using namespace Qt::StringLiterals;

namespace kindred {
namespace {

constexpr qsizetype kPicksOfClass = 5;
constexpr int kAnswers = 10;

/// CIFAR-10's classes count twice, as "train/cat" and "test/cat".
QString classOfImage(ItemId item)
{
    return item.path().section(u'/', -3, -2);
}

Result<> pickTwentyClasses(TaskSession& session)
{
    QMap<QString, Items> members;
    for (const ItemId item : session.project().pool().images()) {
        members[classOfImage(item)] << item;
    }
    TRY(session.setTaskId(TaskId::Sort));
    TRY(session.addClasses(members.keys()));
    ClassChanges changes;
    for (const ClassLabels& one : session.book().classes().classes) {
        for (const ItemId item : members[one.name].mid(0, kPicksOfClass)) {
            changes[one.taskId].insert(item, {Label::Positive});
        }
    }
    return session.setTaskLabels(changes);
}

/// Agrees with the first image of the queue, and waits for what is learned from that.
Result<> timeRetrains(Detail detail, const Job& job, BenchReport& report)
{
    BenchWindow desk;
    TaskSession& session = desk.workspace.session();
    TRY(desk.openCifar(detail, job));
    TRY(pickTwentyClasses(session));
    TRY(desk.settle(job));
    if (session.runs().shown() == nullptr) {
        return fail("The window has no ranking. %1", desk.problem);
    }
    GalleryView& gallery = *desk.window.findChild<GalleryView*>();
    PaintWatch paint(*gallery.viewport());
    press(gallery, Qt::Key_A);
    Milliseconds keys;
    Milliseconds retrains;
    for (int answer = 0; answer < kAnswers; ++answer) {
        TRY(desk.settle(job));
        const auto start = Clock::now();
        press(gallery, answer % 2 == 0 ? Qt::Key_P : Qt::Key_N);
        paint.wait();
        keys.push_back(since(start));
        runUntil([&] { return session.runs().shown()->sortLabels == session.book().classes(); });
        retrains.push_back(since(start));
    }
    const QString name = nameOf(detail);
    addTimes(u"key_"_s + name, u"key to screen, "_s + name, keys, report);
    addTimes(u"retrain_"_s + name, u"label to new classes, "_s + name, retrains, report);
    return {};
}

} // namespace

Result<BenchReport> benchSortWindow(const Job& job)
{
    BenchReport report{
        u"Sort in the window: 20 classes on 60,000 CIFAR-10 images (DINOv2 features of block 1),\n%1 answers, %2 CPU threads.\n\n"_s
                .arg(kAnswers)
                .arg(computeThreads()) +
            kTimesHeading,
        {}};
    TRY(timeRetrains(Detail::Whole, job, report));
    TRY(timeRetrains(Detail::Patches, job, report));
    return report;
}

} // namespace kindred
