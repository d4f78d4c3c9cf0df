#include "ui/shell/keylist.h"

#include <QAction>
#include <QBoxLayout>
#include <QDialog>
#include <QDialogButtonBox>
#include <QLabel>
#include <QMainWindow>
#include <QMenuBar>

#include "base/translation.h"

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
    const QString gallery = heading(tr("In the gallery")) +
                            row(tr("Arrows, Home, End"), tr("Move")) +
                            row(tr("Shift+arrows"), tr("Select a range")) +
                            row(tr("Ctrl+arrows"), tr("Move, keeping the selection")) +
                            row(u"Ctrl+Space"_s, tr("Add to the selection")) +
                            row(u"Ctrl+A"_s, tr("Select all that the filter shows")) +
                            row(tr("Ctrl+wheel"), tr("Resize the pictures")) +
                            row(u"Tab"_s, tr("Go to the next control"));
    const QString map = heading(tr("On the map")) + row(tr("Arrows, +, −, 0"), tr("Pan and zoom")) +
                        row(tr("Return"), tr("Take all in sight"));
    // The second menu has the keys that label, which are looked for first.
    QStringList columns{menus.takeAt(1) + gallery + map, {}, {}};
    for (const QString& rows : std::as_const(menus)) {
        *std::ranges::min_element(
            columns, {}, [](const QString& column) { return column.count(u"<tr>"_s); }) += rows;
    }
    auto* dialog = new QDialog(&window);
    dialog->setObjectName("keyList");
    dialog->setWindowTitle(tr("Keys"));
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
