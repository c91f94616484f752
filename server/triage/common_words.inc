// Of 1,000 of LLVM's commits, how many have each stem. Written by `./run bench ranking --fit`.
R"(
600 for lib test the
500 and get thi
400 add cod llvm return
300 codegen const fix gen includ not target that typ use valu with
200 all are assert auto bit bool build but call can cas cast check clang class cre els end fals fil
200 from funct has hav info instruct int inth list mak nam need new ofth onl point set should siz
200 sourc static std str support tru unsign vector void when which x86
100 address aft also any arg back bas basic becaus begin block break chang compil constant context
100 data debug decl def default defin don elseif emit empt error find first forth handl ifth index
100 inst instr into isnot kind load loc map match modul mor nod non nullptr num object one oper
100 operand opt oth out pars pass patch print ptr push ref reg remov requir result returnfals small
100 som summar ther thisi tob tool toth transform used using was will
90 allow argument booli char cxx expr flag global implement insert instead invalid may memor mov
90 nfc now null pushback regist returntru run sam select start symbol thes writ
80 analysi arra ast befor contain count doe dyn dyncast enabl gener gettyp head her impl init
80 initializ input iter just lin machin needto numb offset path read scalar second see stor
80 stringref switch than them thesam try upd val variabl wher whil
70 addr asm byt cmak combin common continu cop current dag declar endif entr fail fixm format
70 fromth ifw inlin isa iti its link lower max must obj onth overrid process rang referenc sel
70 sema sinc specif struct tabl templ then thispatch valid visit warn wecan withth work would zero
60 alloc alread alwa andth arm attribut avoid binar canb commit cor cpp currentl doesn element
60 expect express follow getoperand getvalu help insteadof integ last lik lldb local loop low
60 method mod namespac next opcod open ord output parent priv public raw record replac sanitiz
60 sect shouldb smallvector stack thatth tim todo two uint64 unit unittest user util var vers
60 virtual willb without
50 about access act appl asan been being both bug byth cannot caus chain clear command comment
50 comput constchar construct convert could debuginfo definit diagnostic different doesnot donot
50 driv each elf emitt enum err even exampl except execut exist explicit ext extra fora found
50 getnam getnum given havea i32 identif idx ifit ignor inform internal intrinsic isel isth let
50 librar long look main makelist mem memb merg miss multipl numberof optimiz pair param paramet
50 part provid rel report revert scop simpl simplif singl sizeof sizet src stat staticbool sub
50 system tag tak testcas thatw therei thread through tous uint64t uniqu unknown unsignedi useth
50 want way wene wer witha
40 aarch64 actuall adda adt align alignment analyz api arch arch64 arrayref assembl assum asth
40 atth attr availabl basicblock between beus branch brief buff builtin cach compar constauto
40 correct crash ctx cur dbg delet desc detail diag disabl doc dump dwarf encod extend extract
40 failur field fold form fram full func gcc generic geta getloc getopcod getparent gettarget
40 group imm implicit instrinfo interfac inthi isan isd issu isus keep lang layout level linux
40 lookup macro manag mark mask mayb messag might min mustb objc ofthi old onc ops optional
40 original ostream otherwis outof pattern perform plugin possibl represent res returnget right
40 runtim selectiondag sellower shar sign skip sothat sow spac specific split staticcast
40 staticvoid still stream subtarget such supportfor sur targetlower thati thefirst their thellvm
40 track tre tryto txt typedef typenam uint32 uint32t und undef unreachabl usedto valuetyp wedon
40 wehav what wheth whichi width window
30 abi afunct alia allth amdgpu anew anoth append arenot asingl asmprint assign atleast attempt
30 backend behavior bett bod boolha calcul cleanup cmp collect com complet config constexpr
30 constoverrid constructor consum convers correspond cstr custom darwin dead dens densemap depend
30 dependenc deriv dest determin dir director distribut doubl dst due dueto dur dynamic eith endof
30 ensur equal eras ever exit expand extens external fast featur filei filenam float fordetail
30 foreach forthi forward fre frontend functionalit getcontext getnod getpoint getreg getth gnu
30 happen how howev i64 ifndef ifther ifthi illinoi illinoisopen import indic infrastructur ins
30 instanc instcombin intoa intoth introduc isin isn isvalid key know known langopt languag larg
30 lat least length less lhs licens limit lit lld llvmunreachabl log makesur man mapp mean
30 metadata mip model modif most mvt necessar nev nota notb objectfil ofan off ofillinoi oneof our
30 over own partof patchb plac platform pointertyp post pow predic prefix previou previousl
30 problem produc profil program propert python qual qualif qualtyp rath rawostream reduc releas
30 reloc resolv ret returnnullptr returnth rhs runon sav sdnod sdvalu seelicens seem separ sequenc
30 shift sizein sourceloc spec special staticconst statu stmt stop structur styl success sym sys
30 termin text thatar thav thecall thecod thecurrent theend thefollow thefunct thenew therear
30 theresult thetest thetyp theuniversit theus thevalu thischang thisfil thisfunct thos toavoid
30 toget token tomak too top tripl trueif trunc txtfor underth uniqueptr universit universityof
30 unus vec ver verif voidset wantto wear well weshould whenth x86i yet you zext
20 abit abl ableto abov actual additional addsupport addth adjust afterth again alloca allof anda
20 andi andit andreturn andthen andw anerror annot anon anonymou anyth apint apoint appear
20 architectur arm64 around asit asmpars associ asstr astcontext aswell atest atomic avx512 awa
20 bad basedon beabl becauseit becauseth below beth bin bind bitcast bitwidth bot bound buf butit
20 butth butw bydefault callback calle callto cannotb canonical captur castor categor cfg cgm
20 checkfor checkif child clangformat clean cmd coff commandlin comparison compilerinfrastructur
20 compilerrt compileunit complex cond condit configur consid constantint constfunct constiter
20 constllvm conststd consttarget constunsign content control correctl cost couldb coverag cpu
20 createa ctor dagcombin datalayout debugg debugloc dependent descript descriptor destructor
20 detect diagnos did didn die diff direct directiv directl disassembl distributedund document
20 doing dothi down drop duplic earl edg effect elementtyp elimin elt engin enough enumer
20 environment equivalent errorcod etc evalu event executabl expans explicitl export extern
20 extvalu f32 f64 factor fatal few fill final findth finish fixa flo foo forall foran forc
20 forexampl formatt fornow friend froma front functiondecl functiontyp futur gencxx general
20 genfunct getarg getconstant getdata getdecl getelement getfil getfunct getkind getlang getor
20 getsiz getsourc getstr getsymbol gett giv globalvalu globalvariabl going got had hasa hasbeen
20 hash hasno havean havebeen haveth haveto hexagon hidden high hold host http i16 ifan immedi
20 improv inan inbit incas indirect initial inord insid instanti instrument int32 int32t int64
20 int64t interpret invok isdistribut isno isonl isto itcan iteratori itself itto itwa itwill jump
20 label lead left legal legaliz len lex linkag listof literal littl liv lldbpriv lldbsuit
20 llvmcompil lock logic lto mac mach machinefunct machineinstr macho mad makepair makeuniqu
20 malloc mangl mbb memcp mgr microsoft minor msvc much mul namespacellvm nativ needsto nest
20 normal notethat noth nothav numoperand opc openmp opensourc orderto org ornull overflow pack
20 packag particular pat per phi plu pointerto pop pos posix powerpc ppc pre pred prepar
20 preprocessor present preserv prev prevent printf probabl project promot prop properl protect
20 pseudo put ratherthan real reall reason recorddecl refactor refnam registerinfo reinterpret
20 reinterpretcast remain removeth renam request reserv reset restor restrict returna returndag
20 returnerror returni returnllvm returnnew returnstd returnsth returnstru returntyp returnvalu
20 reus revertscommit rewrit root runn saf san sanitizercommon sch schedul script search self
20 semacxx semadecl serializ setof sett setth sext short shouldnot show shuffl sid similar sit
20 slot snot someth sort sourcerang sse standard statement staticanalyz step storag sucha swap
20 tablegen targetinfo temp temporar testsfor tget thanth thatcan thatit thatthi thebas thecas
20 thecompil thedefault thefil thegiven theinstruct thelast thenam thenext thenumb theoriginal
20 theoth thepoint thereturn theright thesiz thesourc thespecif thetarget theyar thing thiscas
20 thisfix thisrevert thisshould thiswa thiswill though tid tli tmp toadd toan tocheck tofind
20 tofix tohandl tohav tok tomatch toolchain tostr trac trait transl tri trivial tryingto tsiz
20 turn twin typefor typei typeof typet typo uint8 uint8t undefin unexpect union unless
20 unsignedget unsignednum unsupport until upto usag usea usedb usedfor usedin useful useof
20 usingnamespac usingth utilit valuei valueof vardecl variant vectorimpl vectortyp via
20 virtualvoid visitor voidadd volatil wayto weak wedo weus wewant wewill whenw whereth win withan
20 within withthi wouldb wrapp written wrong x86instr x86target
10 aboutth absolut abstract abug acall accept account aconstant across acton addedto addit
10 addressof addressspac addsa addtest adifferent afew affect against aggreg algorithm alias allus
10 along alot amount anarra andadd andnot android andus anonymousnamespac anyof anywa appropri arc
10 aren areth areus arithmetic armtarget arraytyp assignment assumpt asw atindex attach attemptto
10 atyp autoi avalid avalu avector avx backto baseclass becauseof becausew becom beforeth beginn
10 best betweenth big binaryoper bitcod bitfield boolean breakpoint broken bsd buildbot built buti
10 butnot bytesiz callexpr callinst callsit callsto candid canonicaliz canonl canus car caseof
10 catch cc1 certain cfi cgf changeth charact checkth checkthat children chunk clangtid classtyp
10 client clon clos cmdarg codefor codeto column compatibilit compatibl component conditional
10 consider consistent constantexpr constbool constcast constcxx constdecl constint constmachin
10 constmc constraint conststr constvalu conv cov cplu cross cxxrecord cycl dagi dagisel dagto
10 deal declcontext declcxx deferr definellvm defm dep depth describ destin devic diagnosticsema
10 differenc div domin dwarfdebug eas elem emita emplac endian endnamespac ensurethat ent entit
10 escap eval evenif everyth evt exe exec exprcxx fall fatalerror figur filt finaliz finda fixfor
10 fixth fixup floatingpoint flow flush followup functional functioncall functioni functionnam
10 furth fuzz gdb genmodul genopt gep getaddress getast getbas getbit getblock getcall
10 getcanonical getdebug getidentif getint getmodul getoffset getregist getsect gettripl getvector
10 getz globali goingto good gpr guarante guard half hard hasth heap hint hook howto i386 icmp
10 identifierinfo ifall ifdef ifdefin ifndefllvm ifnot ifthe imag imp implementationof implicitl
10 inc incorrect increas increment indent independent inlineasm inllvm inputfil insom install int8
10 integertyp intend inthat inti intptr intr invoc inwhich ipo irbuild isalwa iscall isinvalid
10 isnon isnull ison ispoint isset issign isthat isvector iszero itanium itdo itdoesn item itha
10 itin itshould itwould job join kernel keyword kill kindof lambda laz leav libc libclang
10 llvmcontext loadstor locationloc lot lvalu machinebasic makefil makeit maketh matchth
10 materializ math maximum maynot mctarget mdnod methoddecl mightb mismatch morethan mri msg
10 nameof neg negativ nfci nolong nonnull notin notsupport notth notus numelement numeric nvptx
10 occur odr ofall ofit ofthes oftyp onfunct onlyon onlyus onmachin onwindow op0 op1 opaqu orcre
10 order orig ornot orth outsid overload padd paren parm partial past patchadd pdb performanc
10 phinod pic plan plusplu pointe pool port posit positiv potentiall ppc64 pragma predecessor pref
10 prett prior propag proto prototyp ptrset ptrt purpos quer queu reach rec recogniz recordtyp
10 recursiv redundant referenceto regclass reginfo registerclass registr regress regular relativ
10 relax replaceall resourc rest resultof resulttyp retain returnm returnr returnresult returnsa
10 revers review round rul rvalu samea say scal scan sdloc sec seeif seen segment seldag selector
10 semaexpr semakind semantic sens serv setto setup several shadow shl shouldhav shouldn
10 sideeffect signal signatur sinceit sinceth sincew situ skipp smallptr smallstr soit soth
10 sourcefil sourcemanag specialcas specializ spell spill src1 src2 startof startswith staticcl
10 staticstd strip subreg successor suffix suggest suppress surethat symbolfil symbolnam
10 symboltabl symtab tail taken targetdesc targetmachin testfor thata thatwa thatwill theactual
10 theaddress theargument theblock thec thecorrect thecorrespond thedata theexist theinput thelist
10 theload theloop themain themodul thenw theobject theold theonl theoperand theoutput thepatch
10 thepreviou therefor theregist thesecond thestack thestart thestr thesymbol thetwo think
10 thisallow thiscan thiscommit thispoint thre throughth throw thu thumb tii tls tne toallow
10 tocall tocre todag todetermin toemit toensur toffset togener togeth toit tonot toplevel toremov
10 tose tosupport total tothi trail treat trigg tsan tupl tus typenamet typesiz typeto uint uint16
10 uint16t unabl unableto unar underly unnecessar unsignedchar unsignedint unwind updateth upth
10 uptr useit usesof useswith usinga usto v16 valuea valuefor valuein valueto variou vectoriz
10 versionof view virtualbool visibilit voidemit voidprint vtabl walk wasnot web webassembl
10 wecould weknow wema weonl whena whenit wherew whetherth whichar whichw whol why wid willnot
10 win32 withinth won word workaround wrap xor yaml
)"
