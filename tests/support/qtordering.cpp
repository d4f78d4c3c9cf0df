// Tells ThreadSanitizer what Qt guarantees, since Qt's own library is built without it: a pool's
// task comes after its start and before a wait for it, and a queued call after it was posted.

#include "support/suite.h"

#include <QCoreApplication>
#include <QThreadPool>

// NOLINTBEGIN(*-identifier*): the sanitizer's names.
extern "C" {

// NOLINTBEGIN(readability-redundant-declaration): under Clang alone, Qt has declared them.
void __tsan_acquire(void* address);
void __tsan_release(void* address);
// NOLINTEND(readability-redundant-declaration)

void realStart(QThreadPool*, QRunnable*, int) asm("__real__ZN11QThreadPool5startEP9QRunnablei");
void start(QThreadPool*, QRunnable*, int) asm("__wrap__ZN11QThreadPool5startEP9QRunnablei");
bool realWait(QThreadPool*,
              QDeadlineTimer) asm("__real__ZN11QThreadPool11waitForDoneE14QDeadlineTimer");
bool waitForDone(QThreadPool*,
                 QDeadlineTimer) asm("__wrap__ZN11QThreadPool11waitForDoneE14QDeadlineTimer");

#define KINDRED_INVOKE                                                                             \
    "_ZN11QMetaObject16invokeMethodImplEP7QObjectPN9QtPrivate15QSlotObjectBaseEN2Qt14ConnectionTy" \
    "peExPKPKvPKPKcPKPKNS2_18QMetaTypeInterfaceE"
using Call = QtPrivate::QSlotObjectBase;
bool realInvoke(QObject*, Call*, int, qsizetype, void*, void*, void*) asm("__real_" KINDRED_INVOKE);
bool invoke(QObject*, Call*, int, qsizetype, void*, void*, void*) asm("__wrap_" KINDRED_INVOKE);
}
// NOLINTEND(*-identifier*)

namespace {

/// Its own members are handed over inside Qt too, so they are not watched.
class Task : public QRunnable {
public:
    Task(QThreadPool* pool, QRunnable* work) : m_pool(pool), m_work(work) { __tsan_release(this); }

    [[gnu::no_sanitize_thread]] void run() override
    {
        __tsan_acquire(this);
        m_work->run();
        delete m_work;
        __tsan_release(m_pool);
    }

private:
    QThreadPool* m_pool;
    QRunnable* m_work;
};

class Receiver : public QObject {
public:
    bool eventFilter(QObject* object, QEvent* event) override
    {
        if (event->type() == QEvent::MetaCall) {
            __tsan_acquire(object);
        }
        return false;
    }
};

} // namespace

void start(QThreadPool* pool, QRunnable* work, int priority)
{
    realStart(pool, new Task(pool, work), priority);
}

bool waitForDone(QThreadPool* pool, QDeadlineTimer deadline)
{
    const bool done = realWait(pool, deadline);
    __tsan_acquire(pool);
    return done;
}

bool invoke(QObject* object, Call* call, int type, qsizetype count, void* values, void* names,
            void* types)
{
    __tsan_release(object);
    return realInvoke(object, call, type, count, values, names, types);
}

int main(int argc, char** argv)
{
    QCoreApplication application(argc, argv);
    Receiver receiver;
    application.installEventFilter(&receiver);
    return QTest::qExec(kindred::test::suites().at("JobsTest")().get(), argc, argv);
}
