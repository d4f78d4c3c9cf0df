#include "ui/shell/keylist.h"

#include <QAction>
#include <QBoxLayout>
#include <QDialog>
#include <QDialogButtonBox>
#include <QLabel>
#include <QMainWindow>
#include <QMenuBar>

using namespace Qt::StringLiterals;

namespace kindred {
namespace {

QString heading(const QString& text)
{
    return u"<tr><td colspan=2 style='padding-top:10px'><b>%1</b></td></tr>"_s.arg(text);
}

QString row(const QString& keys, const QString& text)
{
    return u"<tr><td style='padding-right:14px'>%1</td><td>%2</td></tr>"_s.arg(
        keys.toHtmlEscaped(), text.toHtmlEscaped());
}

QString rowsOf(const QMenu& menu)
{
    QString rows = heading(menu.title().remove(u'&'));
    for (const QAction* action : menu.actions()) {
        if (action->isVisible() && !action->shortcut().isEmpty()) {
            rows += row(action->shortcut().toString(QKeySequence::NativeText),
                        action->text().remove(u'&').section(u" “"_s, 0, 0));
        }
    }
    return rows;
}

} // namespace

void showKeyList(QMainWindow& window)
{
    QStringList menus;
    for (const QAction* entry : window.menuBar()->actions()) {
        menus << rowsOf(*QMenu::menuInAction(entry));
    }
    const QString gallery = heading(u"In the gallery"_s) + row(u"Arrows, Home, End"_s, u"Move"_s) +
                            row(u"Shift+arrows"_s, u"Select a range"_s) +
                            row(u"Ctrl+arrows"_s, u"Move, keeping the selection"_s) +
                            row(u"Ctrl+Space"_s, u"Add to the selection"_s) +
                            row(u"Ctrl+A"_s, u"Select all that the filter shows"_s) +
                            row(u"Tab"_s, u"Go to the next control"_s);
    const QString map = heading(u"On the map"_s) + row(u"Arrows, +, −, 0"_s, u"Pan and zoom"_s) +
                        row(u"Return"_s, u"Take all in sight"_s);
    // The second menu has the keys that label, which are looked for first.
    QStringList columns{menus.takeAt(1) + gallery + map, {}, {}};
    for (const QString& rows : std::as_const(menus)) {
        *std::ranges::min_element(
            columns, {}, [](const QString& column) { return column.count(u"<tr>"_s); }) += rows;
    }
    auto* dialog = new QDialog(&window);
    dialog->setObjectName("keyList");
    dialog->setWindowTitle(u"Keys"_s);
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    auto* tables = new QHBoxLayout;
    tables->setSpacing(28);
    for (const QString& rows : std::as_const(columns)) {
        tables->addWidget(new QLabel(u"<table>%1</table>"_s.arg(rows)), 0, Qt::AlignTop);
    }
    auto* close = new QDialogButtonBox(QDialogButtonBox::Close);
    QObject::connect(close, &QDialogButtonBox::rejected, dialog, &QDialog::reject);
    auto* layout = new QVBoxLayout(dialog);
    layout->addLayout(tables);
    layout->addWidget(close);
    dialog->open();
}

} // namespace kindred
