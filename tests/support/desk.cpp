#include "support/desk.h"

#include "platform/locations.h"
#include "ui/gallery/filterbar.h"

#include <QApplication>
#include <QComboBox>
#include <QDialog>
#include <QLabel>
#include <QLineEdit>
#include <QListWidget>
#include <QMimeData>
#include <QTabBar>
#include <QTabWidget>
#include <QTest>
#include <QToolBar>
#include <QToolButton>
#include <QTreeWidget>

namespace kindred::test {
namespace {

/// The offscreen platform warns at each change of layout, which buries a failure in the log.
void dropPlatformWarnings()
{
    static const QtMessageHandler next = qInstallMessageHandler(
        [](QtMsgType type, const QMessageLogContext& context, const QString& message) {
            if (!message.startsWith("This plugin does not support")) {
                next(type, context, message);
            }
        });
}

} // namespace

Desk::Desk() : m_methods(pluginFolders()), m_workspace(m_methods), m_window(m_workspace)
{
    dropPlatformWarnings();
    m_window.resize(1366, 768);
    m_window.show();
    QVERIFY(QTest::qWaitForWindowActive(&m_window));
}

QStringList Desk::shown() const
{
    return pathsOf(gallery().images().items());
}

QString Desk::text(const char* label) const
{
    return find<QLabel>(label).text();
}

QStringList Desk::notes()
{
    click("notes");
    auto& dialog = find<QDialog>("noteList");
    QStringList texts;
    std::ranges::transform(dialog.findChildren<QLabel*>(), std::back_inserter(texts),
                           &QLabel::text);
    QTest::keyClick(&dialog, Qt::Key_Escape);
    m_window.activateWindow();
    std::ignore = QTest::qWaitForWindowActive(&m_window);
    return texts;
}

QWidget& Desk::reveal(const char* name) const
{
    QWidget& widget = find(name);
    const auto& tabs = find<QTabWidget>("sideTabs");
    for (int i = 0; i < tabs.count(); ++i) {
        if (tabs.widget(i) == &widget || tabs.widget(i)->isAncestorOf(&widget)) {
            QTest::mouseClick(tabs.tabBar(), Qt::LeftButton, {},
                              tabs.tabBar()->tabRect(i).center());
        }
    }
    if (const auto* filters = m_window.findChild<FilterBar*>();
        filters->isAncestorOf(&widget) && filters->isHidden()) {
        QTest::mouseClick(&find("filters"), Qt::LeftButton);
    }
    return widget;
}

void Desk::drop(const QString& path)
{
    QMimeData data;
    data.setUrls({QUrl::fromLocalFile(path)});
    QDragEnterEvent enter(QPointF(5, 5), Qt::CopyAction, &data, Qt::LeftButton, {});
    QDropEvent drop({5, 5}, Qt::CopyAction, &data, Qt::LeftButton, {});
    QApplication::sendEvent(&m_window, &enter);
    QApplication::sendEvent(&m_window, &drop);
}

void Desk::clickImage(const QString& path, Qt::KeyboardModifiers modifiers)
{
    const QModelIndex index = gallery().model()->index(static_cast<int>(shown().indexOf(path)), 0);
    QVERIFY2(index.isValid(), qPrintable(path));
    gallery().scrollTo(index);
    QTest::mouseClick(gallery().viewport(), Qt::LeftButton, modifiers,
                      gallery().visualRect(index).center());
}

void Desk::clickFolder(const QString& name, int column) const
{
    auto& tree = dynamic_cast<QTreeWidget&>(reveal("sources"));
    const QTreeWidgetItem* item = tree.findItems(name, Qt::MatchRecursive).value(0);
    const QRect cell = tree.visualRect(tree.indexFromItem(item, column));
    QTest::mouseClick(tree.viewport(), Qt::LeftButton, {}, {cell.left() + 8, cell.center().y()});
}

void Desk::clickTool(const char* name)
{
    for (QObject* holder : find<QAction>(name).associatedObjects()) {
        if (auto* button = qobject_cast<QToolButton*>(holder)) {
            QTest::mouseClick(button, Qt::LeftButton);
        }
    }
}

void Desk::press(Qt::Key key, Qt::KeyboardModifiers modifiers)
{
    QTest::keyClick(QApplication::focusWidget(), key, modifiers);
}

void Desk::type(const char* field, const QString& text)
{
    reveal(field).setFocus();
    press(Qt::Key_A, Qt::ControlModifier);
    press(Qt::Key_Backspace);
    QTest::keyClicks(QApplication::focusWidget(), text);
    press(Qt::Key_Tab);
}

void Desk::choose(const char* box, const QString& entry)
{
    auto& combo = dynamic_cast<QComboBox&>(reveal(box));
    QTest::keyClick(&combo, Qt::Key_Home);
    for (int i = 0; i < combo.count() && combo.currentText() != entry; ++i) {
        QTest::keyClick(&combo, Qt::Key_Down);
    }
    QCOMPARE(combo.currentText(), entry);
}

void Desk::click(const char* button)
{
    QTest::mouseClick(&reveal(button), Qt::LeftButton);
}

QString Desk::current() const
{
    return shown().value(gallery().currentIndex().row());
}

void Desk::answerDialog(const std::function<void()>& open,
                        const std::function<void(QDialog&)>& answer)
{
    QWidget* window = QApplication::activeWindow();
    QTimer timer;
    int tries = 0;
    timer.callOnTimeout([&] {
        if (auto* dialog = qobject_cast<QDialog*>(QApplication::activeModalWidget())) {
            ++tries < 100 ? answer(*dialog) : dialog->reject();
        }
    });
    timer.start(20);
    open();
    window->activateWindow();
    QVERIFY(QTest::qWaitForWindowActive(window));
}

void Desk::enterFile(QDialog& dialog, const QString& file)
{
    // The dialog lists folders in the background, and may rewrite a name that is half typed.
    auto* name = dialog.findChild<QLineEdit*>("fileNameEdit");
    name->setText(file);
    QTest::keyClick(name, Qt::Key_Return);
}

void Desk::chooseFile(Qt::Key key, Qt::KeyboardModifiers modifiers, const QString& file)
{
    answerDialog([=] { press(key, modifiers); }, [&](QDialog& dialog) { enterFile(dialog, file); });
}

void Desk::typeInto(QDialog& dialog, const char* field, const QString& text)
{
    auto* widget = dialog.findChild<QWidget*>(field);
    QTest::keyClick(widget, Qt::Key_A, Qt::ControlModifier);
    QTest::keyClicks(widget, text);
}

void Desk::exportTo(const QString& kind, const QString& target,
                    const std::function<void(QDialog&)>& more)
{
    answerDialog([] { press(Qt::Key_E, Qt::ControlModifier); },
                 [&](QDialog& dialog) {
                     auto* kinds = dialog.findChild<QListWidget*>("exportKinds");
                     QTest::mouseClick(
                         kinds->viewport(), Qt::LeftButton, {},
                         kinds->visualItemRect(kinds->findItems(kind, Qt::MatchStartsWith).first())
                             .center());
                     typeInto(dialog, "exportTarget", target);
                     if (more) {
                         more(dialog);
                     }
                     QTest::keyClick(dialog.findChild<QWidget*>("exportTarget"), Qt::Key_Return);
                 });
    QVERIFY(waitUntilIdle());
}

bool Desk::waitUntilIdle()
{
    const auto settled = [this] {
        if (m_workspace.busy()) {
            return false;
        }
        // Views refresh from timers without a delay, which the last job's end has only started.
        QCoreApplication::processEvents();
        return !m_workspace.busy();
    };
    // Under the sanitizers a real encoder takes seconds for each image.
    return QTest::qWaitFor(settled, std::chrono::minutes(20));
}

} // namespace kindred::test
