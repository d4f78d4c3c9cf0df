#include "support/desk.h"

#include "platform/locations.h"

#include <QApplication>
#include <QComboBox>
#include <QDialog>
#include <QLabel>
#include <QLineEdit>
#include <QListWidget>
#include <QMimeData>
#include <QTest>
#include <QToolBar>
#include <QTreeWidget>

namespace kindred::test {

Desk::Desk() : m_methods(pluginFolders()), m_workspace(m_methods), m_window(m_workspace)
{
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
    auto& tree = find<QTreeWidget>("sources");
    const QTreeWidgetItem* item = tree.findItems(name, Qt::MatchRecursive).value(0);
    const QRect cell = tree.visualRect(tree.indexFromItem(item, column));
    QTest::mouseClick(tree.viewport(), Qt::LeftButton, {}, {cell.left() + 8, cell.center().y()});
}

void Desk::clickTool(const char* name)
{
    QTest::mouseClick(find<QToolBar>("toolbar").widgetForAction(&find<QAction>(name)),
                      Qt::LeftButton);
}

void Desk::press(Qt::Key key, Qt::KeyboardModifiers modifiers)
{
    QTest::keyClick(QApplication::focusWidget(), key, modifiers);
}

void Desk::type(const char* field, const QString& text)
{
    find(field).setFocus();
    press(Qt::Key_A, Qt::ControlModifier);
    press(Qt::Key_Backspace);
    QTest::keyClicks(QApplication::focusWidget(), text);
    press(Qt::Key_Tab);
}

void Desk::choose(const char* box, const QString& entry)
{
    auto& combo = find<QComboBox>(box);
    QTest::keyClick(&combo, Qt::Key_Home);
    for (int i = 0; i < combo.count() && combo.currentText() != entry; ++i) {
        QTest::keyClick(&combo, Qt::Key_Down);
    }
    QCOMPARE(combo.currentText(), entry);
}

void Desk::click(const char* button)
{
    QTest::mouseClick(&find(button), Qt::LeftButton);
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
    // Under the sanitizers a real encoder takes seconds for each image.
    return QTest::qWaitFor([this] { return !m_workspace.busy(); }, std::chrono::minutes(20));
}

} // namespace kindred::test
