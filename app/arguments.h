#pragma once

#include "features/encoderchoice.h"

#include <QCommandLineParser>

namespace kindred {

/// One command's words, checked against its options.
class Arguments {
public:
    /// `operands` names the words that are not options, such as "POOL"; empty if there are none.
    /// One in brackets may be left out.
    Arguments(QString command, QString operands, const QString& summary);

    void add(const QString& name, const QString& value, const QString& help);
    /// --help then lists only these, each with its short text, and leaves the rest to --help-all.
    void setCommonOptions(QList<std::pair<QString, QString>> options);
    /// --detail, --device and --set.
    void addSettingOptions();
    /// Those, and --encoder, --crop, --range, --white and --bands.
    void addEncoderOptions(const QString& defaultEncoder);

    /// False if the words asked for help, which has then been printed. `moreHelp` goes below the
    /// whole list of options.
    Result<bool> parse(const QStringList& words, const QString& moreHelp = {});

    QString operand(int index = 0) const { return m_parser.positionalArguments().value(index); }
    bool has(const QString& name) const { return m_parser.isSet(name); }
    QString value(const QString& name) const { return m_parser.value(name); }
    QStringList values(const QString& name) const { return m_parser.values(name); }

    /// The values of --set, checked against `options`.
    Result<Settings> settings(const std::vector<OptionSpec>& options) const;
    /// The same, unchecked.
    Result<Settings> settings() const;
    Result<Device> device() const;
    Result<Detail> detail() const;
    /// Takes the values of --set that `encoderOptions()` names, and leaves the others in `rest`.
    /// All are checked against those options and `otherOptions`.
    Result<EncoderChoice> encoder(std::vector<OptionSpec> otherOptions, Settings& rest) const;

private:
    Result<Preparation> preparation() const;
    QString shortHelp() const;

    QString m_command;
    QString m_operands;
    QString m_defaultEncoder;
    QList<std::pair<QString, QString>> m_commonOptions;
    QCommandLineParser m_parser;
};

/// A help section on `--set` options.
QString describeOptions(const QString& title, const std::vector<OptionSpec>& options);

} // namespace kindred
