#include "arguments.h"

#include "console.h"

#include "base/errors.h"
#include "base/log.h"

#include <QFileInfo>

using namespace Qt::StringLiterals;

namespace kindred {

Arguments::Arguments(QString command, QString operands, const QString& summary)
    : m_command(std::move(command)), m_operands(std::move(operands))
{
    m_parser.setApplicationDescription(summary);
    m_parser.addOption({{u"h"_s, u"help"_s}, u"Show this help."_s});
    add(u"help-all"_s, {}, u"Show every option."_s);
    add(u"json"_s, {}, u"Print the result as one JSON object."_s);
    add(u"verbose"_s, {}, u"Log each step on stderr."_s);
}

void Arguments::add(const QString& name, const QString& value, const QString& help)
{
    m_parser.addOption({name, help, value});
}

void Arguments::addEncoderOptions(const QString& defaultEncoder)
{
    m_defaultEncoder = defaultEncoder;
    add(u"encoder"_s, u"E"_s,
        u"fast, best, %1, a Hugging Face name, a folder, two of those as A+B, or none to train on pixels. The default is %2."_s
            .arg(encoderNames().join(u", "_s), defaultEncoder));
    add(u"crop"_s, u"EDGES"_s,
        u"Cut these shares off every image, as in bottom=8% or top=5%,left=2%."_s);
    add(u"range"_s, u"LOW:HIGH"_s,
        u"The values that are black and white in files of more than 8 bits, such as -25:0. The default, auto, chooses one range for all."_s);
    add(u"white"_s, u"N"_s, u"The same as --range 0:N, such as 4095 for 12 bits."_s);
    add(u"bands"_s, u"R,G,B"_s,
        u"The bands to show, counted from 1, such as 4,3,2. The default is the first three."_s);
    addSettingOptions();
}

void Arguments::addSettingOptions()
{
    add(u"detail"_s, u"D"_s,
        u"auto (the default), whole or patches: whether to look at the small parts of each image too."_s);
    add(u"device"_s, u"D"_s, u"auto (the default), cpu or cuda."_s);
    add(u"set"_s, u"name=value"_s,
        u"Set an option of the encoder or the method. May be repeated."_s);
}

void Arguments::setCommonOptions(QList<std::pair<QString, QString>> options)
{
    m_commonOptions = std::move(options);
}

QString Arguments::shortHelp() const
{
    constexpr int kNameWidth = 24;
    QString text = m_parser.applicationDescription() + u"\n\nCommon options:\n"_s;
    for (const auto& [name, help] : m_commonOptions) {
        text += u"  %1%2\n"_s.arg(name.leftJustified(kNameWidth), help);
    }
    return text +
           u"\nkindred %1 --help-all lists every option.\nkindred methods NAME lists the options of a method."_s
               .arg(m_command);
}

Result<bool> Arguments::parse(const QStringList& words, const QString& moreHelp)
{
    const QString seeHelp = u"See kindred %1 --help."_s.arg(m_command);
    if (!m_parser.parse(QStringList{m_command} + words)) {
        return misuse("%1 %2", m_parser.errorText(), seeHelp);
    }
    if (has(u"help"_s) || has(u"help-all"_s)) {
        const bool whole = has(u"help-all"_s) || m_commonOptions.isEmpty();
        print(u"Usage: kindred %1 [options]\n%2"_s.arg(
            (m_command + u' ' + m_operands).trimmed(),
            whole ? m_parser.helpText().section(u'\n', 1) + moreHelp : shortHelp()));
        return false;
    }
    if (has(u"verbose"_s)) {
        logToStderr();
    }
    const QStringList operands = m_parser.positionalArguments();
    const QStringList wanted = m_operands.split(u' ', Qt::SkipEmptyParts);
    if (operands.size() > wanted.size()) {
        return misuse("Unexpected argument \"%1\". %2", operands[wanted.size()], seeHelp);
    }
    for (int i = 0; i < wanted.size(); ++i) {
        if (operand(i).isEmpty() && !wanted[i].startsWith(u'[')) {
            return misuse("%1 is missing. %2", wanted[i], seeHelp);
        }
    }
    return true;
}

Result<Settings> Arguments::settings() const
{
    Settings settings;
    for (const QString& pair : values(u"set"_s)) {
        if (!pair.contains(u'=')) {
            return misuse("--set takes name=value, not \"%1\".", pair);
        }
        settings[pair.section(u'=', 0, 0).trimmed().toStdString()] =
            pair.section(u'=', 1).trimmed().toStdString();
    }
    return settings;
}

Result<Settings> Arguments::settings(const std::vector<OptionSpec>& options) const
{
    TRY_ASSIGN(const Settings& typed, settings());
    return Options::parse(options, typed).transform([&](const Options&) { return typed; });
}

Result<Device> Arguments::device() const
{
    const std::string name = has(u"device"_s) ? value(u"device"_s).toStdString() : "auto";
    if (name == "auto" && !gpuFault().empty()) {
        printWarnings({u"The GPU failed Kindred's check, so the CPU does the work. "_s +
                       QString::fromStdString(gpuFault())});
    }
    return chooseDevice(name);
}

Result<Detail> Arguments::detail() const
{
    const auto named = has(u"detail"_s) ? detailNamed(value(u"detail"_s)) : Detail::Auto;
    return named ? Result<Detail>(*named)
                 : misuse("--detail takes auto, whole or patches, not \"%1\".", value(u"detail"_s));
}

Result<Preparation> Arguments::preparation() const
{
    if (has(u"range"_s) && has(u"white"_s)) {
        return usageError("--white sets the value range, so give it or --range, not both.");
    }
    const auto crop = has(u"crop"_s) ? Crop::parse(value(u"crop"_s)) : Crop();
    const auto range = has(u"white"_s) ? ValueRange::parseWhite(value(u"white"_s))
                                       : ValueRange::parse(value(u"range"_s));
    const auto bands = parseBands(value(u"bands"_s));
    if (!crop || !range) {
        return crop ? passOn(range) : passOn(crop);
    }
    return bands.transform(
        [&](const QList<int>& shown) { return Preparation{*crop, {*range, shown}}; });
}

Result<EncoderChoice> Arguments::encoder(std::vector<OptionSpec> otherOptions, Settings& rest) const
{
    std::ranges::copy(encoderOptions(), std::back_inserter(otherOptions));
    TRY_ASSIGN(const Settings& all, settings(otherOptions));
    rest = all;
    TRY_ASSIGN(const auto chosen, device());
    TRY_ASSIGN(const auto prepared, preparation());
    EncoderChoice choice{
        has(u"encoder"_s) ? value(u"encoder"_s) : m_defaultEncoder, {}, chosen, prepared};
    const QHash<QString, QString> offered{{u"fast"_s, kFastEncoder}, {u"best"_s, kBestEncoder}};
    if (!QFileInfo(choice.name).isDir()) {
        choice.name = offered.value(choice.name, choice.name);
    }
    TRY_ASSIGN(choice.detail, detail());
    for (const OptionSpec& option : encoderOptions()) {
        choice.settings.insert(rest.extract(option.name));
    }
    return choice;
}

QString describeOptions(const QString& title, const std::vector<OptionSpec>& options)
{
    QString text = u"\n%1:%2\n"_s.arg(title, options.empty() ? u" none"_s : QString());
    for (const OptionSpec& option : options) {
        text += u"  %1: %2\n      %3\n"_s.arg(QString::fromStdString(option.name),
                                              QString::fromStdString(option.allowed()),
                                              QString::fromStdString(option.help));
    }
    return text;
}

} // namespace kindred
