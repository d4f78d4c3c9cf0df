#include "ui/shell/keydialog.h"

#include "ui/charts/look.h"
#include "ui/widgets/keymap.h"

#include <QDialogButtonBox>
#include <QFormLayout>
#include <QHeaderView>
#include <QKeySequenceEdit>
#include <QLabel>
#include <QMainWindow>
#include <QMenu>
#include <QMenuBar>
#include <QPushButton>
#include <QTreeWidget>

namespace kindred {
namespace {

constexpr auto kUsualKey = "usualKey";

/// Those that have a key.
QList<QAction*> commandsOf(const QMainWindow& window)
{
    QList<QAction*> commands = window.menuBar()->actions();
    for (qsizetype i = 0; i < commands.size(); ++i) {
        if (const QMenu* menu = QMenu::menuInAction(commands[i])) {
            commands << menu->actions();
        }
    }
    commands.removeIf([](const QAction* command) { return command->shortcut().isEmpty(); });
    return commands;
}

QKeySequence usualKeyOf(const QAction* command)
{
    return command->property(kUsualKey).value<QKeySequence>();
}

/// Whether the gallery or the menu bar needs the key.
bool isReserved(QKeyCombination key)
{
    static const QList<Qt::Key> moving{Qt::Key_Left,   Qt::Key_Right,    Qt::Key_Up,
                                       Qt::Key_Down,   Qt::Key_Home,     Qt::Key_End,
                                       Qt::Key_PageUp, Qt::Key_PageDown, Qt::Key_Escape};
    return moving.contains(key.key()) || key.keyboardModifiers() == Qt::AltModifier ||
           key == (Qt::CTRL | Qt::Key_A) || key == QKeyCombination(Qt::Key_Return);
}

} // namespace

void applyKeys(const QMainWindow& window)
{
    for (QAction* command : commandsOf(window)) {
        if (usualKeyOf(command).isEmpty()) {
            command->setProperty(kUsualKey, command->shortcut());
        }
        QList<QKeySequence> keys = command->shortcuts();
        keys.first() = keyFor(usualKeyOf(command));
        command->setShortcuts(keys);
    }
}

KeyDialog::KeyDialog(QMainWindow& window)
    : QDialog(&window), m_window(&window), m_commands(commandsOf(window)), m_table(new QTreeWidget),
      m_key(new QKeySequenceEdit), m_problem(plainLabel())
{
    setWindowTitle(tr("Change keys"));
    resize(520, 560);
    m_table->setObjectName("commands");
    m_table->setAccessibleName(tr("Commands"));
    m_table->setHeaderLabels({tr("Command"), tr("Key")});
    m_table->setRootIsDecorated(false);
    m_table->header()->resizeSection(0, 330);
    m_key->setObjectName("newKey");
    m_key->setMaximumSequenceLength(1);
    m_problem->setObjectName("keyProblem");
    m_problem->setForegroundRole(QPalette::BrightText);
    QList<QAction*> listed;
    for (QAction* command : std::as_const(m_commands)) {
        if (command->isVisible()) {
            new QTreeWidgetItem(m_table, {command->text().remove(u'&')});
            listed << command;
        }
    }
    // The commands of other jobs follow, since their keys are taken too.
    m_commands.removeIf([](const QAction* command) { return command->isVisible(); });
    m_commands = listed + m_commands;
    m_table->setCurrentItem(m_table->topLevelItem(0));
    auto* buttons =
        new QDialogButtonBox(QDialogButtonBox::RestoreDefaults | QDialogButtonBox::Close);
    // Enter must not undo every change.
    buttons->button(QDialogButtonBox::RestoreDefaults)->setAutoDefault(false);
    buttons->button(QDialogButtonBox::Close)->setDefault(true);
    auto* form = new QFormLayout(this);
    form->addRow(m_table);
    form->addRow(tr("&New key"), m_key);
    form->addRow(m_problem);
    form->addRow(buttons);

    connect(m_key, &QKeySequenceEdit::keySequenceChanged, this, &KeyDialog::change);
    connect(m_table, &QTreeWidget::activated, m_key, qOverload<>(&QWidget::setFocus));
    connect(buttons, &QDialogButtonBox::rejected, this, &QDialog::reject);
    connect(buttons->button(QDialogButtonBox::RestoreDefaults), &QPushButton::clicked, this,
            [this] {
                resetKeys();
                showKeys();
            });
    showKeys();
}

void KeyDialog::change(const QKeySequence& key)
{
    if (key.isEmpty()) {
        return;
    }
    const QKeySequence usual =
        usualKeyOf(m_commands.value(m_table->currentIndex().row(), m_commands.first()));
    const auto owner = std::ranges::find_if(m_commands, [&](const QAction* command) {
        return usualKeyOf(command) != usual && command->shortcuts().contains(key);
    });
    const QString name = key.toString(QKeySequence::NativeText);
    if (owner != m_commands.end()) {
        const QString command = (*owner)->text().remove(u'&');
        m_problem->setText(
            command.isEmpty()
                ? tr("%1 has a use in another job.").arg(name)
                : tr("%1 is the key of “%2”. Change that one first.").arg(name, command));
    } else if (isReserved(key[0])) {
        m_problem->setText(tr("%1 is needed to move about.").arg(name));
    } else {
        changeKey(usual, key);
        showKeys();
    }
    m_table->setFocus();
    m_key->clear();
}

void KeyDialog::showKeys()
{
    applyKeys(*m_window);
    m_problem->clear();
    for (int row = 0; row < m_table->topLevelItemCount(); ++row) {
        m_table->topLevelItem(row)->setText(
            1, m_commands[row]->shortcut().toString(QKeySequence::NativeText));
    }
}

} // namespace kindred
